from pathlib import Path

import pytest
from tellerbox.trajectories.frame_files import FrameFiles

SCREENS = [b"home", b"debts", b"home", b"home"]


def held(folder):
    """Returns the frames in order, and the files on disk that hold them."""
    paths = sorted((folder / "frames").iterdir())
    return [path.read_bytes() for path in paths], {path.stat().st_ino for path in paths}


@pytest.fixture
def folders(tmp_path):
    def fill(*, share):
        one, other = tmp_path / "one", tmp_path / "other"
        one.mkdir(), other.mkdir()
        first, second = FrameFiles(one), FrameFiles(other)
        for screen in SCREENS:
            first.add(screen)
        second.take(first, share=share)
        first.add(b"goals"), second.add(b"bills")
        (ours, our_files), (theirs, their_files) = held(one), held(other)
        assert (ours, theirs) == ([*SCREENS, b"goals"], [*SCREENS, b"bills"])
        assert first.latest == second.latest == "frames/0004.png"
        return our_files, their_files

    return fill


@pytest.mark.parametrize(("share", "common"), [(True, 2), (False, 0)])
def test_equal_frames_are_one_file_which_only_a_fork_shares(folders, share, common):
    ours, theirs = folders(share=share)
    assert (len(ours), len(theirs), len(ours & theirs)) == (3, 3, common)


def test_a_file_system_without_links_gets_copies(folders, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(Path, "hardlink_to", refuse)
    assert len(set.union(*folders(share=True))) == 10
