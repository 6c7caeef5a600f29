import statistics


def median(numbers):
    return statistics.median(numbers)


if __name__ == "__main__":
    line = input("Please type some numbers> ")
    print("The middle one is", median(list(map(int, line.split()))))
