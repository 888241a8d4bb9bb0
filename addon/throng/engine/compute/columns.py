"""A Struct stored as one column for each field, so that neighbouring work-items read neighbouring words."""

import numpy as np

from .layout import MAX_GROUP, Struct


def stride_for(slots: int) -> int:
    """The words in a column: room for a last work-group, in an odd number of cache lines so that none clash."""
    return (-(-(slots + MAX_GROUP) // 16) | 1) * 16


def column_macros(*structs: Struct) -> dict[str, str]:
    """As a program's constants. They use a `stride` that is in scope.

    `AT(buffer, Type, field, slot)` is one field, and `LOAD_Type(buffer, slot)` and `STORE_Type(buffer, slot, value)`
    are all of them. Loading a field that is not used costs nothing. Structs in lanes give that many slots at once.
    """
    place = "(buffer) + type##_##field * stride + (slot)"
    macros = {"AT(buffer, type, field, slot)": f"(*(global type##_##field##_t *)({place}))"}
    for struct in structs:
        name, fields = struct.name, struct.fields
        for number, (field, kind) in enumerate(fields.items()):
            macros |= {f"{name}_{field}": f"(size_t){number}", f"{name}_{field}_t": str(kind)}
        each = {field: f"AT(buffer, {name}, {field}, slot)" for field in fields}
        macros[f"LOAD_{name}(buffer, slot)"] = f"(({name}){{{', '.join(each.values())}}})"
        macros[f"STORE_{name}(buffer, slot, value)"] = ", ".join(
            f"{at} = (value).{field}" for field, at in each.items()
        )
    return macros


def from_columns(words: np.ndarray, struct: Struct, slots: int) -> np.ndarray:
    return np.ascontiguousarray(words.reshape(len(struct.fields), -1)[:, :slots].T).view(struct.dtype)[:, 0]
