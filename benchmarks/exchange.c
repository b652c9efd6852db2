/* Send a bot one request after another through pipes, and do nothing else. No referee can be quicker. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int count, char **words) {
    static const char start[] = "{\"id\":1,\"legal\":[\"7D\"]}";
    char request[600], reply[600];
    int requests[2], replies[2];
    if (count != 3 || pipe(requests) || pipe(replies)) return 1;
    if (!fork()) {
        dup2(requests[0], 0);
        dup2(replies[1], 1);
        close(requests[1]);
        return execl(words[1], words[1], NULL);
    }
    memset(request, ' ', sizeof request);
    memcpy(request, start, strlen(start));
    request[sizeof request - 1] = '\n';
    for (long left = atol(words[2]); left; left--) {
        if (write(requests[1], request, sizeof request) < 0 || read(replies[0], reply, sizeof reply) <= 0) return 1;
    }
}
