"""Sets that can be joined, and counted."""


class DisjointSets:
    def __init__(self, size: int) -> None:
        self.parents: list[int] = list(range(size))
        self.count: int = size

    def find(self, item: int) -> int:
        while self.parents[item] != item:
            self.parents[item] = self.parents[self.parents[item]]
            item = self.parents[item]
        return item

    def join(self, one: int, other: int) -> None:
        one, other = self.find(one), self.find(other)
        if one != other:
            self.parents[one] = other
            self.count -= 1
