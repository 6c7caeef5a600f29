pick: pick.c
    gcc -Wall -o pick pick.c
