// Compiled twice, with THROWER and with CATCHER. It exits with 42 if each cleanup and handler runs.

extern int cleanups;
struct Guard {
    int weight;
    ~Guard() { cleanups += weight; }
};
struct Problem {
    int code;
};

void thrower(int depth);

// Both halves have a copy, each in a group.
template <int Weight> __attribute__((noinline)) int guarded(int depth) {
    Guard guard{Weight};
    volatile char large[Weight * 700];
    large[depth] = 1;
    thrower(depth);
    return large[0];
}

#ifdef THROWER
int cleanups;
thread_local int calls = 1;

void unused() { guarded<3>(calls); }

void thrower(int depth) {
    volatile char *scratch = static_cast<char *>(__builtin_alloca(depth + ++calls));
    scratch[0] = 0;
    if (depth == 0)
        throw Problem{30};
    guarded<2>(depth - 1);
}
#else
int main(int count, char **) {
    try {
        Guard guard{4};
        guarded<2>(3 + (count > 9));
    } catch (int) {
        return 1;
    } catch (const Problem &problem) {
        return problem.code + cleanups;
    }
    return 2;
}
#endif
