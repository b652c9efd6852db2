/* The cheapest bot there can be: it plays its first legal move, and parses no more than that takes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    static char line[1 << 16];
    while (fgets(line, sizeof line, stdin)) {
        long id = atol(strstr(line, "\"id\":") + 5);
        char *move = strstr(line, "\"legal\":[\"");
        if (move) {
            move += 10;
            printf("{\"id\":%ld,\"move\":\"%.*s\"}\n", id, (int)strcspn(move, "\""), move);
        } else {
            printf("{\"id\":%ld}\n", id);
        }
        fflush(stdout);
    }
}
