// What the kernels need of OpenCL's library, so that they link with nothing.

#define LANES 256
#define KERNEL kernel __attribute__((reqd_work_group_size(LANES, 1, 1))) void
#define LANE __builtin_amdgcn_workitem_id_x()
#define GROUP __builtin_amdgcn_workgroup_id_x()
#define ITEM (GROUP * LANES + LANE)

static inline void meet(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
