// The greatest common divisor of two numbers.
#include <stdio.h>

#include "../lib/euclid.h"

int main(void) {
    long long a, b;
    if (scanf("%lld %lld", &a, &b) != 2) return 1;
    printf("%lld\n", gcd(a, b));
    return 0;
}
