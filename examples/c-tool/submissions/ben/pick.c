#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc < 4 || argc > 5) {
        fprintf(stderr, "usage: pick FROM TO FILE [OUT]\n");
        return 2;
    }
    if (!freopen(argv[3], "r", stdin)) {
        fprintf(stderr, "pick: cannot open %s\n", argv[3]);
        return 1;
    }
    if (argc == 5) freopen(argv[4], "w", stdout);
    char buf[1000];
    for (int i = 1; i < atoi(argv[2]) && fgets(buf, 1000, stdin); i++)
        if (i >= atoi(argv[1])) printf("%s", buf);
    return 0;
}
