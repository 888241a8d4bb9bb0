import pytest

from throng.engine.errors import ThrongError
from throng.engine.whole_files import replacing, replacing_own


@pytest.mark.parametrize("way", [replacing, replacing_own])
def test_a_file_is_replaced_only_once_it_is_whole(tmp_path, way):
    (target := tmp_path / "shot.png").write_text("old")
    with pytest.raises(KeyboardInterrupt), way(target) as partial:
        partial.write_text("ne")
        raise KeyboardInterrupt
    assert [own.read_text() for own in tmp_path.iterdir()] == ["old"]
    with way(target) as partial:
        partial.write_text("new")
        assert target.read_text() == "old"
    assert [own.read_text() for own in tmp_path.iterdir()] == ["new"]


def test_a_users_file_of_a_like_name_is_spared_and_a_missing_folder_is_named(tmp_path):
    (theirs := tmp_path / "shot.part").write_text("theirs")
    with replacing(tmp_path / "shot.png") as partial:
        partial.write_text("new")
    assert theirs.read_text() == "theirs"
    with pytest.raises(ThrongError, match="gone can't be written"), replacing(tmp_path / "gone" / "a.png") as partial:
        partial.write_text("new")
