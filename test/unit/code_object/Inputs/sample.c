// The program whose images the tests read. They check the line numbers of this file.
#pragma omp requires unified_shared_memory

#pragma omp declare target
int Table[3] = {10, 20, 30};
int *Middle = &Table[1];
int Zeroed[100];

static inline int scale(int Value) { return Value * Table[Value % 3]; }

__attribute__((noinline)) int walk(int Depth) {
  return Depth < 2 ? scale(Depth) : walk(Depth - 1) ^ walk(Depth - 2);
}
#pragma omp end declare target

int main(int Count, char **Words) {
#pragma omp target map(tofrom : Count)
  Count = walk(Count);
#pragma omp target teams distribute parallel for thread_limit(128)
  for (int Index = 0; Index < 100; ++Index)
    Zeroed[Index] = *Middle;
  return Count + !Words;
}
