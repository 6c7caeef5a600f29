pick: pick.c
