from pathlib import Path

from tests.support import run_node_tests


def test_the_pictures_pure_scripts_pass_their_own_tests():
    run_node_tests(Path(__file__).with_name("picture.test.mjs"))
