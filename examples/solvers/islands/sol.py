"""Given islands and the bridges between them, counts the groups that are connected."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "lib"))

from disjoint_sets import DisjointSets  # type: ignore[import-not-found]

islands, bridges = map(int, input().split())
groups = DisjointSets(islands)
for _ in range(bridges):
    one, other = map(int, input().split())
    groups.join(one - 1, other - 1)
print(groups.count)
