import pytest
from recipes.kill_recipe import kill_and_finish


@pytest.mark.parametrize("moment", [4, 11], ids=["saving features", "saving a checkpoint"])
def test_a_killed_recipe_finishes_with_the_same_results(recipe, moment):
    kill_and_finish(recipe, moment)
