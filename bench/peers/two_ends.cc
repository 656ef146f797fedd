// What a contestant submits for coins in a row: the margin of each slice, one length at a time.
#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    int count;
    if (scanf("%d", &count) != 1) return 1;
    std::vector<long long> coins(count), margins(count + 1);
    long long sum = 0;
    for (long long &coin : coins) {
        if (scanf("%lld", &coin) != 1) return 1;
        sum += coin;
    }
    for (int length = 1; length <= count; ++length)
        for (int start = 0; start + length <= count; ++start)
            margins[start] = std::max(coins[start] - margins[start + 1], coins[start + length - 1] - margins[start]);
    printf("%lld\n", (sum + margins[0]) / 2);
}
