def largest(numbers):
    return max(numbers)


print(largest([int(word) for word in input("Numbers: ").split()]))
