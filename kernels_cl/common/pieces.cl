// Lets any kernel be launched in pieces without knowing it. On a device whose launches are divided, this comes before every
// program. See compute/pacing.py.
//
// A whole launch has one dimension. A piece has three, whose offsets hold its first step, the stride from one step's
// work-group to the next, and the number of work-groups in the whole launch. So a piece's work-groups are scattered evenly.
INLINE size_t item_of_whole_launch(void) {
    if (get_work_dim() == 1) return get_global_id(0);
    ulong step = get_global_offset(0) + get_group_id(0);
    uint group = step * get_global_offset(1) % get_global_offset(2);
    return group * get_local_size(0) + get_local_id(0);
}

#undef get_global_id
#define get_global_id(dimension) ((dimension) == 0 ? item_of_whole_launch() : 0)
