// The plain loops for a subtraction game: subtraction values|outcomes LAST AMOUNT...
// Prints the number of losing heaps from 0 to LAST.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

int main(int argc, char **argv) {
    const long last = atol(argv[2]);
    std::vector<int> amounts;
    for (int i = 3; i < argc; i++) amounts.push_back(atoi(argv[i]));
    std::vector<unsigned char> table(last + 1);
    long losing = 0;
    if (!strcmp(argv[1], "values")) {
        std::vector<long> seen(256, -1);
        for (long n = 0; n <= last; n++) {
            for (int t : amounts)
                if (t <= n) seen[table[n - t]] = n;
            int mex = 0;
            while (seen[mex] == n) mex++;
            table[n] = mex;
            losing += mex == 0;
        }
    } else {
        for (long n = 0; n <= last; n++) {
            bool wins = false;
            for (int t : amounts)
                if (t <= n && !table[n - t]) {
                    wins = true;
                    break;
                }
            table[n] = wins;
            losing += !wins;
        }
    }
    printf("%ld\n", losing);
}
