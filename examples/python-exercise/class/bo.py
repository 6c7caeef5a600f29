def median(numbers):
    numbers.sort()
    n = len(numbers)
    if n == 0:
        raise ValueError
    if n % 2 == 1:
        return numbers[n // 2]
    return (numbers[n // 2 - 1] + numbers[n // 2]) / 2


if __name__ == "__main__":
    print(median([int(x) for x in input("numbers? ").split()]))
