#include <stdlib.h>
#include "range.h"

int main(int count, char *args[]) {
    if (count < 4 || count > 5) return fprintf(stderr, "usage: pick FROM TO FILE [OUT]\n"), 2;
    FILE *in = fopen(args[3], "r");
    FILE *out = in && count == 5 ? fopen(args[4], "w") : stdout;
    if (!in || !out) return fprintf(stderr, "pick: cannot open %s\n", args[in ? 4 : 3]), 1;
    copy_range(in, out, atoi(args[1]), atoi(args[2]));
}
