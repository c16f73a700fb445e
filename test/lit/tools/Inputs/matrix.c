// A kernel without OpenMP, with an instruction that the software GPU refuses.
typedef float Tile __attribute__((ext_vector_type(4)));

#ifdef __AMDGCN__
__attribute__((amdgpu_kernel)) void multiply(Tile *tile, float a, float b) {
#ifdef __gfx90a__
  *tile = __builtin_amdgcn_mfma_f32_4x4x1f32(a, b, *tile, 0, 0, 0);
#endif
}
#endif
