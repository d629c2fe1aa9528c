// Kernels with one fault each, for CUDA and for HIP.
// They need no headers.
#define G extern "C" __attribute__((global))
#define SH __attribute__((shared))
#ifdef __AMDGCN__
#define TID __builtin_amdgcn_workitem_id_x()
#define BID __builtin_amdgcn_workgroup_id_x()
#define SYNC __builtin_amdgcn_s_barrier()
#else
#define TID __nvvm_read_ptx_sreg_tid_x()
#define BID __nvvm_read_ptx_sreg_ctaid_x()
#define SYNC __syncthreads()
#endif
struct P { float x, y, z, w; };
// four neighbouring floats, 4-byte aligned: alignas(16) would make it one ld.v4
G void aos(const P* __restrict in, P* __restrict out) { int i = BID*256+TID; P p; p.x=in[i].x*2; p.y=in[i].y+1; p.z=in[i].z*3; p.w=in[i].w-1; out[i].x=p.x; out[i].y=p.y; out[i].z=p.z; out[i].w=p.w; }
// no restrict: stores in between block the merge
struct alignas(16) Q { float x, y, z, w; };
G void aliased(const Q* in, Q* out) { int i = BID*256+TID; out[i].x=in[i].x*2; out[i].y=in[i].y+1; out[i].z=in[i].z*3; out[i].w=in[i].w-1; }
// lanes are 4096 bytes apart: uncoalesced in the GPU sense
G void column(const float* __restrict a, float* __restrict o) { int i = BID*256+TID; float s=0; for (int j=0;j<1024;j++) s+=a[i*1024+j]; o[i]=s; }
// 32-way bank conflict
G void banks(float* o) { SH float t[32][32]; t[TID][BID&31]=o[TID]; SYNC; o[TID]=t[TID][(BID+1)&31]; }
// private array indexed by a variable
G void hist(const int* __restrict k, int* __restrict o, int n) { int bins[256]={}; for(int j=0;j<n;j++) bins[k[j*256+TID]&255]++; o[TID]=bins[k[0]&255]; }
// register hog
G __attribute__((launch_bounds(1024))) void hog(const float* __restrict a, float* __restrict o, int n) { float acc[160];
#pragma unroll
 for(int j=0;j<160;j++) acc[j]=0;
 for(int i=0;i<n;i++){ float v=a[i*256+TID];
#pragma unroll
  for(int j=0;j<160;j++) acc[j]=acc[j]*v+a[i+j]; }
#pragma unroll
 for(int j=0;j<160;j++) o[j*256+TID]=acc[j]; }
