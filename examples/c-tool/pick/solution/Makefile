CFLAGS = -Wall -Wextra -O2

pick: pick.c
	$(CC) $(CFLAGS) -o $@ $^
