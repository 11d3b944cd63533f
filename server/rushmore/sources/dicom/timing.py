"""How long a frame of a cine loop stays up (PS3.3 C.7.6.5)."""

from rushmore.sources.dicom.attributes import Attributes


def durations_us(header: Attributes) -> list[int | None]:
    """One for each frame. The last also serves for any frames after it."""
    # Each entry of the vector is the time since the frame before.
    steps = header.numbers("FrameTimeVector")[1:] or [header.number("FrameTime")]
    rate = header.number("RecommendedDisplayFrameRate") or header.number("CineRate")
    otherwise = round(1e6 / rate) if rate > 1e-6 else None
    return [round(step * 1000) if step > 0 else otherwise for step in steps]
