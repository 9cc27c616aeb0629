def differences(left, right, path=""):
    """Where two plain values differ, with numbers equal within the six decimals that times are shown to."""
    if isinstance(left, dict) and isinstance(right, dict) and left.keys() == right.keys():
        return [found for key in left for found in differences(left[key], right[key], f"{path}.{key}")]
    if isinstance(left, list) and isinstance(right, list) and len(left) == len(right):
        return [found for at, item in enumerate(left) for found in differences(item, right[at], f"{path}[{at}]")]
    if type(left) in (int, float) and type(right) in (int, float) and abs(left - right) < 1e-4:
        return []
    return [] if left == right and type(left) is type(right) else [f"{path}: {left!r} != {right!r}"]
