def median(numbers):
    return sorted(numbers)[len(numbers) // 2]


if __name__ == "__main__":
    print("median =", median([int(x) for x in input().split()]))
