// Loops written for one game each: games NAME LAST. Prints the number of losing positions.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <string>
#include <vector>

struct Options {
    std::vector<long> seen = std::vector<long>(1 << 16, -1);
    long stamp = 0;
    void add(int value) { seen[value] = stamp; }
    int mex() {
        int least = 0;
        while (seen[least] == stamp) least++;
        stamp++;
        return least;
    }
};

int main(int, char **argv) {
    const std::string name = argv[1];
    const int last = atoi(argv[2]), size = last + 1;
    Options options;
    std::vector<int> g;
    if (name == "squares") {
        std::vector<char> wins(size);
        for (int n = 0; n <= last; n++)
            for (int root = 1; root * root <= n && !wins[n]; root++) wins[n] = !wins[n - root * root];
        printf("%ld\n", std::count(wins.begin(), wins.end(), 0));
        return 0;
    } else if (name == "crosses") {
        g.resize(size);
        for (int n = 0; n <= last; n++) {
            for (int i = 1; i <= n; i++) options.add(g[std::max(0, i - 3)] ^ g[std::max(0, n - i - 2)]);
            g[n] = options.mex();
        }
    } else if (name == "coprime") {
        g.resize(size);
        for (int n = 0; n <= last; n++) {
            for (int k = 1; k <= n; k++)
                if (std::gcd(k, n) == 1) options.add(g[n - k]);
            g[n] = options.mex();
        }
    } else if (name == "mark") {
        g.resize(size);
        for (int n = 0; n <= last; n++) {
            if (n > 0) options.add(g[n - 1]), options.add(g[n / 2]);
            g[n] = options.mex();
        }
    } else if (name == "thirds") {
        g.resize(size);
        for (int n = 0; n <= last; n++) {
            if (n > 0) options.add(g[n - 1]), options.add(g[n / 3]);
            if (n >= 4) options.add(g[n - 4]);
            g[n] = options.mex();
        }
    } else if (name == "wythoff") {
        g.resize(size * size);
        for (int a = 0; a <= last; a++)
            for (int b = 0; b <= last; b++) {
                for (int k = 1; k <= a; k++) options.add(g[(a - k) * size + b]);
                for (int k = 1; k <= b; k++) options.add(g[a * size + b - k]);
                for (int k = 1; k <= std::min(a, b); k++) options.add(g[(a - k) * size + b - k]);
                g[a * size + b] = options.mex();
            }
    }
    printf("%ld\n", std::count(g.begin(), g.end(), 0));
}
