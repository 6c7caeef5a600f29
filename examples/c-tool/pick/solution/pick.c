#include <stdio.h>
#include <stdlib.h>

static FILE *open_or_exit(const char *name, const char *mode) {
    FILE *file = fopen(name, mode);
    if (!file) {
        fprintf(stderr, "pick: cannot open %s\n", name);
        exit(1);
    }
    return file;
}

int main(int argc, char **argv) {
    if (argc != 4 && argc != 5) {
        fputs("usage: pick FROM TO FILE [OUT]\n", stderr);
        return 2;
    }
    long from = atol(argv[1]), to = atol(argv[2]), line = 1;
    FILE *in = open_or_exit(argv[3], "r");
    FILE *out = argc == 5 ? open_or_exit(argv[4], "w") : stdout;
    for (int c; line <= to && (c = getc(in)) != EOF; line += c == '\n') {
        if (line >= from) {
            putc(c, out);
        }
    }
    return fclose(out) != 0;
}
