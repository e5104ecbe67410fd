"""The kinds of video file that can be recorded."""

from pathlib import Path

from tutee_core.errors import InputError

_H264 = ("libx264", "yuv420p", ["-preset", "veryfast", "-crf", "20"])
CODECS: dict[str, tuple[str, str, list[str]]] = {
    ".mp4": _H264,
    ".mkv": _H264,
    ".mov": _H264,
    ".webm": ("libvpx-vp9", "yuv420p", ["-deadline", "realtime", "-crf", "30", "-b:v", "0"]),
    ".gif": ("gif", "pal8", ["-vf", "split[a][b];[a]palettegen[p];[b][p]paletteuse"]),
}


def check_video_path(path: str) -> Path:
    """Find out before a run, and not after it, that the video cannot be saved."""
    file = Path(path).expanduser().absolute()
    if file.suffix.lower() not in CODECS:
        raise InputError(f"cannot record to {path}: its name must end in {', '.join(CODECS)}")
    existed = file.exists()
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.open("ab").close()
    except OSError as error:
        raise InputError(f"cannot record to {path}: {error.strerror}") from None
    if not existed:
        file.unlink()
    return file
