#pragma once

static inline long long gcd(long long a, long long b) { return b == 0 ? a : gcd(b, a % b); }
