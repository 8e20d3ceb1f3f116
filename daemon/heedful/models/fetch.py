"""Installs models. A model's folder appears whole or not at all."""

import fcntl
import shutil
import sys
import tarfile
import zipfile
from collections.abc import Iterable
from pathlib import Path

from heedful.config.settings import Settings
from heedful.config.voice import ModelSettings
from heedful.errors import HeedfulError
from heedful.models.catalogue import Download, default_for, directory, entry, fault, installed, whisper_for
from heedful.models.download import download_into, is_intact
from heedful.models.receipt import RECEIPT, fault_in, write_receipt


def fetch_missing(names: Iterable[str], settings: ModelSettings) -> None:
    for name in names:
        if not installed(name, settings):
            fetch(name, settings)


def essential(settings: Settings) -> list[str]:
    """The models without which this configuration cannot run."""
    names = [name for name, without in _wanted(settings).items() if not without]
    return list(filter(None, names))


def helpful(settings: Settings) -> dict[str, str]:
    """The models that this configuration would use but can do without, and what it does then."""
    return {name: without for name, without in _wanted(settings).items() if name and without}


def _wanted(settings: Settings) -> dict[str | None, str]:
    language, hearing, voice = settings.language, settings.hearing, settings.voice
    moonshine = default_for("moonshine", language)
    vosk = None if hearing.vosk_model else default_for("vosk", language)
    names = {default_for("vad", language): "", moonshine: ""}
    if hearing.tell_voices_apart:
        names[default_for("voiceprint", language)] = "heedful will not tell your voice from a television's"
    if hearing.recogniser == "vosk":
        names[vosk] = ""
    elif hearing.recogniser == "whisper":
        names[whisper_for(settings)] = ""
    elif hearing.recogniser == "auto" and moonshine:
        names[vosk] = "heedful will listen with Moonshine alone"
    elif hearing.recogniser == "auto":
        # Either will do alone.
        whisper = whisper_for(settings)
        has_vosk = hearing.vosk_model or (vosk and installed(vosk, settings.models))
        spared = has_vosk and not hearing.whisper_model
        names[whisper] = "heedful will listen with Vosk alone, which mishears more" if spared else ""
        names[vosk] = "heedful will listen with Whisper alone, and be slower to stop when interrupted"
    if not voice.file:
        name = voice.model or default_for("voice", language)
        optional = name and not voice.model and entry(name).espeak
        names[name] = "heedful will speak with espeak-ng's robotic voice" if optional else ""
    return names


def fetch(name: str, settings: ModelSettings, local: Path | None = None) -> None:
    """Install or repair a model. With `local`, take it from that folder and leave the network alone."""
    models = directory(settings)
    work = models / ".fetching" / name
    try:
        if fault(name, settings, thorough=True) is None:
            return
        work.parent.mkdir(parents=True, exist_ok=True)
        with (work.parent / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if fault(name, settings, thorough=True) is None:
                return
            print(f"Fetching {name} ({entry(name).megabytes} MB)", file=sys.stderr)
            for leftover in ("new", "old"):
                shutil.rmtree(work / leftover, ignore_errors=True)
            (work / "new").mkdir(parents=True)
            _assemble(name, work, models / name, local)
            if (models / name).exists():
                (models / name).rename(work / "old")
            (work / "new").rename(models / name)
            shutil.rmtree(work)
    except OSError as error:
        raise HeedfulError(
            f"cannot install {name} in {models} ({error.strerror or error}); "
            "mend that, or set models.directory to another folder"
        ) from error


def _assemble(name: str, work: Path, old: Path, local: Path | None) -> None:
    model, new = entry(name), work / "new"
    if local and (local / name / RECEIPT).exists():
        if problem := fault_in(local / name, model.needs, thorough=True):
            raise HeedfulError(f"{local / name}: {problem}; copy it again")
        shutil.copytree(local / name, new, dirs_exist_ok=True, copy_function=shutil.copyfile)
        (new / RECEIPT).unlink()
    else:
        for download in model.download:
            _unpack(_obtain(download, work, old, local), download, new)
        if model.job == "whisper":
            from heedful.models import whisper_weights

            whisper_weights.convert(new)
        elif model.engine == "kokoro":
            from heedful.models.voice_halves import show_lengths

            show_lengths(new / model.needs[0])
        elif model.job == "voice":
            from heedful.models.voice_halves import save_halves  # onnxruntime is slow to import

            save_halves(new / model.needs[0])
        elif model.job == "voiceprint":
            from heedful.models.voice_encoder import convert

            convert(new / "pretrained.pt", new / model.needs[0])
            (new / "pretrained.pt").unlink()
    if problem := fault_in(new, model.needs, thorough=False):
        raise HeedfulError(f"the download of {name} is not laid out as the catalogue says: {problem}")
    write_receipt(new)


def _obtain(download: Download, work: Path, old: Path, local: Path | None) -> Path:
    copies = list(local.rglob(download.file)) if local else []
    for path in (old / download.file, *copies):
        if is_intact(path, download):
            return path
    if copies:
        raise HeedfulError(f"{copies[0]} does not match the catalogue's SHA-256; download it again")
    if local:
        packed = (
            f"`npm pack {download.npm}`" if download.npm else f"`pip download --no-deps {download.wheel}`"
        )
        source = download.url or packed
        raise HeedfulError(f"{download.file} is not in {local}; it comes from {source}")
    try:
        return download_into(work, download)
    except HeedfulError as error:
        raise HeedfulError(f"{error}; try again, or get it elsewhere and pass --from FOLDER") from error


def _unpack(path: Path, download: Download, folder: Path) -> None:
    if not download.unpack:
        shutil.copyfile(path, folder / download.file)
        return
    above = download.unpack[: download.unpack.rfind("/") + 1]
    if download.npm:
        with tarfile.open(path) as packed:
            for item in packed:
                if item.name.startswith(download.unpack) and (content := packed.extractfile(item)):
                    (folder / Path(item.name).name).write_bytes(content.read())
        return
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            if member.filename.startswith(download.unpack) and not member.is_dir():
                member.filename = member.filename.removeprefix(above)
                archive.extract(member, folder)
