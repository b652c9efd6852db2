/* Plain C baselines for search.py. `baselines playouts` prints random Skopa deals a second, captures only.
 * `baselines solve` reads "hand hand hand leader trump betl" lines, with seat 0 declaring, and prints each
 * position's tricks, then the CPU seconds. Its search merges equal cards and remembers bounds between
 * tricks, but does not order its moves. */
#include <stdio.h>
#include <string.h>
#include <time.h>

typedef unsigned long long Cards;

static Cards noise = 0x2545F4914F6CDD1D;
static unsigned roll(unsigned sides) {
    noise ^= noise << 13, noise ^= noise >> 7, noise ^= noise << 17;
    return (noise >> 32) * sides >> 32;
}

static Cards options[4096];
static unsigned option_count;
static void add_up(Cards free, int missing, Cards so_far) {
    for (; free && __builtin_ctzll(free) / 4 < missing; free &= free - 1) {
        int left = missing - 1 - __builtin_ctzll(free) / 4;
        if (left) add_up(free & (free - 1), left, so_far | (free & -free));
        else options[option_count++] = so_far | (free & -free);
    }
}

static void playouts(void) {
    const int deals = 500000;
    int pack[40];
    Cards checksum = 0;
    for (int card = 0; card < 40; card++) pack[card] = card;
    for (int deal = 0; deal < deals; deal++) {
        Cards table = 0;
        for (int left = 40; left; left--) {
            int place = roll(left), card = pack[place];
            pack[place] = pack[left - 1], pack[left - 1] = card;
            Cards twins = table & 15ULL << card / 4 * 4;
            option_count = 0;
            if (!twins) add_up(table, card / 4 + 1, 0);
            table ^= twins ? twins & -twins : option_count ? options[roll(option_count)] : 1ULL << card;
        }
        checksum |= table;
    }
    if (checksum) printf("%f\n", deals * (double)CLOCKS_PER_SEC / clock());
}

static Cards hand[3];
static int trump, betl, position;
static struct { Cards key; int least, most; } memory[1 << 18];

static int takes_enough(int seat, int on_table, int led, int top, int taker, int wanted) {
    Cards live = hand[0] | hand[1] | hand[2], key = (live << 2 | seat) << 24 | position;
    unsigned slot = key * 0x9E3779B97F4A7C15 >> 46;
    int least = 0, most = __builtin_popcountll(hand[seat]);
    if (!on_table) {
        if (memory[slot].key == key) least = memory[slot].least, most = memory[slot].most;
        if (wanted <= least || wanted > most) return wanted <= least;
    }
    Cards legal = on_table ? hand[seat] & 255ULL << 8 * led : hand[seat];
    if (!legal) legal = hand[seat] & 255ULL << 8 * trump;
    if (!legal) legal = hand[seat];
    int goal = !seat != betl, result = !goal, after_own = 0;
    for (int card = 31; card >= 0 && result != goal; card--) {
        if (card % 8 == 7 || (on_table && card == top) || (live & ~legal) >> card & 1) after_own = 0;
        if (!(legal >> card & 1) || after_own++) continue;
        int takes = !on_table || (card / 8 == top / 8 ? card > top : card / 8 == trump), winner = takes ? seat : taker;
        hand[seat] ^= 1ULL << card;
        result = on_table == 2 ? takes_enough(winner, 0, 0, 0, 0, wanted - !winner)
            : takes_enough((seat + 1) % 3, on_table + 1, on_table ? led : card / 8, takes ? card : top, winner, wanted);
        hand[seat] ^= 1ULL << card;
    }
    if (!on_table) {
        memory[slot].key = key;
        memory[slot].least = result ? wanted : least, memory[slot].most = result ? most : wanted - 1;
    }
    return result;
}

int main(int count, char **words) {
    if (count > 1 && !strcmp(words[1], "playouts")) return playouts(), 0;
    for (int leader; scanf("%llu %llu %llu %d %d %d", hand, hand + 1, hand + 2, &leader, &trump, &betl) == 6;) {
        int tricks = 0;
        position++;
        for (int step = 8; step; step /= 2) tricks += step * takes_enough(leader, 0, 0, 0, 0, tricks + step);
        printf("%d\n", tricks);
    }
    printf("%f\n", (double)clock() / CLOCKS_PER_SEC);
}
