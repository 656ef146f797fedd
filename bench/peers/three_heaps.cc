// Three heaps, taking equally from any of them (Project Euler 260), by a sieve: three_heaps LAST.
// Each losing position marks those that can move to it. Prints the number of losing positions.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

int main(int, char **argv) {
    const long last = atol(argv[1]), size = last + 1;
    std::vector<bool> wins(size * size * size);
    long losing = 0;
    for (long a = 0; a <= last; a++)
        for (long b = a; b <= last; b++)
            for (long c = b; c <= last; c++) {
                if (wins[(a * size + b) * size + c]) continue;
                losing += a == c ? 1 : a == b || b == c ? 3 : 6;
                for (int heaps = 1; heaps < 8; heaps++)
                    for (long more = 1;; more++) {
                        long x = a + (heaps & 1) * more, y = b + (heaps >> 1 & 1) * more, z = c + (heaps >> 2) * more;
                        long low = std::min({x, y, z}), high = std::max({x, y, z});
                        if (high > last) break;
                        wins[(low * size + (x + y + z - low - high)) * size + high] = true;
                    }
            }
    printf("%ld\n", losing);
}
