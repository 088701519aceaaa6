"""The Gymnasium environment, against Board, breadth-first search and Gymnasium's own vector form."""

import copy
import json
import pickle
import subprocess
import sys
from collections import Counter
from pathlib import Path

import gymnasium
import numpy as np
import oracles
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import slidepuzzle as sp
from slidepuzzle import render
from slidepuzzle.rl import SlidePuzzleEnv

ID = "slidepuzzle.rl:SlidePuzzle-v0"
ODD_GOAL = [[2, 0, 5], [1, 4, 3]]
pytestmark = pytest.mark.filterwarnings("error")


def starts(count, **options):
    boards, _ = gymnasium.make_vec(ID, num_envs=count, **options).reset(seed=0)
    return [tuple(row) for row in boards.reshape(count, -1).tolist()]


def distances(shape, goal):
    return oracles.distances(tuple(sp.Board.solved(shape, goal=goal).tiles.ravel().tolist()), shape[1])


@pytest.mark.parametrize(
    "options", [{}, {"shape": 2, "scramble_depth": 1}, {"shape": (3, 5), "scramble_depth": "uniform"}]
)
def test_check_env_passes_without_warnings(options):
    check_env(gymnasium.make(ID, **options).unwrapped)


@pytest.mark.parametrize(("shape", "goal"), [(2, None), ((2, 3), ODD_GOAL), ((5, 3), "snail"), (17, None)])
def test_steps_and_masks_agree_with_board(shape, goal):
    env = gymnasium.make(ID, shape=shape, goal=goal, scramble_depth=2, max_episode_steps=6)
    done = True
    env.reset(seed=0)
    for action in np.random.default_rng(0).integers(4, size=300):
        if done:
            tiles, info = env.reset()
            board, steps = sp.Board(tiles, goal=goal), 0
        legal = [move in board.legal_moves() for move in sp.Move]
        assert info["action_mask"].tolist() == legal == env.get_wrapper_attr("action_masks")().tolist()
        board, steps = board.apply(list(sp.Move)[action]) if legal[action] else board, steps + 1
        tiles, reward, terminated, truncated, info = env.step(action)
        assert sp.Board(tiles, goal=goal) == board == env.unwrapped.board
        assert (reward, terminated, truncated) == (-1, board.is_solved(), steps == 6)
        done = terminated or truncated


@pytest.mark.parametrize("depth", [1, 2, 5, 12, 24])
@pytest.mark.parametrize(("shape", "goal"), [((2, 2), None), ((2, 3), ODD_GOAL)])
def test_a_start_is_unsolved_and_within_the_depth(shape, goal, depth):
    exact = distances(shape, goal)
    found = {exact[cells] for cells in starts(500, shape=shape, goal=goal, scramble_depth=depth)}
    assert found == {depth} if depth <= 5 else found <= set(range(1, depth + 1))


@pytest.mark.parametrize(("shape", "goal"), [((2, 2), None), ((2, 3), ODD_GOAL), ((3, 2), "blank-first")])
def test_uniform_starts_are_all_unsolved_boards_equally_often(shape, goal):
    wanted = {cells for cells, distance in distances(shape, goal).items() if distance}
    counts = Counter(starts(100 * len(wanted), shape=shape, goal=goal, scramble_depth="uniform"))
    assert set(counts) == wanted
    chi_squared = sum((count - 100) ** 2 / 100 for count in counts.values())
    assert chi_squared < len(wanted) + 4 * (2 * len(wanted)) ** 0.5


@pytest.mark.parametrize("limit", [1, 7, -1, None])
@pytest.mark.parametrize("options", [{"shape": 2}, {"shape": (2, 3), "goal": ODD_GOAL}])
def test_the_native_vector_form_equals_single_environments(options, limit):
    options = {**options, "num_envs": 3, "scramble_depth": 1, "max_episode_steps": limit}
    both = [gymnasium.make_vec(ID, vectorization_mode=mode, **options) for mode in (None, "sync")]
    assert type(both[0]).__name__ == "SlidePuzzleVectorEnv"
    resets = {
        0: (5, {}),
        40: (None, {"scramble_depth": 3}),
        60: ([9, None, 2**70], {}),
        80: (3, {"reset_mask": np.array([True, False, True])}),
        100: (None, {"scramble_depth": "uniform"}),
    }
    for step, actions in enumerate(np.random.default_rng(1).integers(4, size=(330, 3))):
        if step in resets:
            seed, extra = resets[step]
            native, sync = (envs.reset(seed=seed, options=dict(extra)) for envs in both)
            assert np.array_equal(native[0], sync[0])
            assert np.array_equal(native[1]["_action_mask"], sync[1]["_action_mask"])
        assert data_equivalence(*(envs.step(actions) for envs in both), exact=True)
        assert np.array_equal(both[0].action_masks(), both[1].call("action_masks"))


def test_the_depth_rises_through_wrappers():
    env = gymnasium.wrappers.RecordEpisodeStatistics(gymnasium.make(ID, shape=(2, 3), scramble_depth=1))
    env.set_wrapper_attr("scramble_depth", 4)
    assert oracles.distance(sp.Board(env.reset(seed=0)[0])) == 4
    envs = gymnasium.make_vec(ID, num_envs=8, shape=(2, 3), scramble_depth=1, max_episode_steps=1)
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(envs)
    envs.reset(seed=0)
    envs.unwrapped.scramble_depth = 5
    envs.step([0] * 8)
    assert {oracles.distance(sp.Board(tiles)) for tiles in envs.step([0] * 8)[0]} == {5}


def test_the_depth_can_be_assigned_to_the_outermost_wrapper_as_stable_baselines3_does():
    env = gymnasium.wrappers.RecordEpisodeStatistics(gymnasium.make(ID, shape=(2, 3), scramble_depth=1))
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(gymnasium.make_vec(ID, shape=(2, 3)))
    for each in (env, envs):
        each.scramble_depth = 4
        assert oracles.distance(sp.Board(each.reset(seed=0)[0].reshape(2, 3))) == 4
        each.reset(options={"scramble_depth": 2})
        assert each.scramble_depth == each.unwrapped.scramble_depth == 2
        with pytest.raises(sp.InvalidOptionError, match="scramble_depth"):
            each.scramble_depth = 0


def test_a_wrapper_with_its_own_rule_for_the_depth_is_not_passed_over():
    class Doubling(gymnasium.Wrapper):
        scramble_depth = property(None, lambda self, depth: setattr(self.env, "scramble_depth", 2 * depth))

    env = gymnasium.wrappers.RecordEpisodeStatistics(Doubling(gymnasium.make(ID)))
    env.scramble_depth = 4
    assert env.unwrapped.scramble_depth == 8


def test_a_subclass_may_be_copied_by_its_arguments():
    class Mine(SlidePuzzleEnv, gymnasium.utils.EzPickle):
        def __init__(self, side):
            SlidePuzzleEnv.__init__(self, shape=side)
            gymnasium.utils.EzPickle.__init__(self, side)

    assert copy.deepcopy(Mine(3)).reset()[0].shape == (3, 3)


def test_the_wrappers_of_other_environments_are_as_they_were():
    gymnasium.make(ID)
    other = gymnasium.make("CartPole-v1")
    assert not hasattr(other, "scramble_depth")
    other.scramble_depth = "its own"
    assert other.scramble_depth == "its own"
    assert not hasattr(other.unwrapped, "scramble_depth")
    del other.scramble_depth
    other.unwrapped.scramble_depth = 1
    other.set_wrapper_attr("scramble_depth", 2)
    assert other.get_wrapper_attr("scramble_depth") == other.unwrapped.scramble_depth == 2


def restore_state(env, generator):
    env.np_random.bit_generator.state = json.loads(json.dumps(generator.bit_generator.state))


def restore_generator(env, generator):
    env.np_random = pickle.loads(pickle.dumps(generator))


@pytest.mark.parametrize("restore", [restore_state, restore_generator])
@pytest.mark.parametrize("seed", [3, None, "own"])
@pytest.mark.parametrize("count", [None, 1, 3])
def test_restoring_np_random_repeats_the_starts(count, seed, restore):
    def make():
        options = {"shape": (2, 3), "scramble_depth": 2, "max_episode_steps": 5}
        return gymnasium.make_vec(ID, count, **options) if count else gymnasium.make(ID, **options)

    def play(env):
        boards = [env.reset()[0] for _ in range(9)]
        actions = np.random.default_rng(0).integers(4, size=(90, count)) if count else ()
        return np.array(boards + [env.step(each)[0] for each in actions]).tolist()

    env = make()
    if seed == "own":
        env.np_random = np.random.default_rng(5)
    else:
        env.reset(seed=seed)
    play(env)
    saved, played = copy.deepcopy(env.np_random), play(env)
    for resumed in (env, make()):
        restore(resumed, saved)
        assert play(resumed) == played
    assert play(env) != played


def test_the_state_of_another_number_of_boards_is_refused():
    envs = gymnasium.make_vec(ID, 4)
    restore_state(envs, gymnasium.make_vec(ID, 3).np_random)
    with pytest.raises(sp.InvalidOptionError, match="of 3 boards, not of 4"):
        envs.reset()


def test_a_generator_of_another_kind_decides_the_starts():
    def boards(seed):
        env = gymnasium.make(ID)
        env.np_random = np.random.Generator(np.random.MT19937(seed))
        return [env.reset()[0].tolist() for _ in range(2)]

    assert boards(1) == boards(1) != boards(2)


def test_a_seed_and_a_pickle_of_the_second_release_give_the_starts_that_they_gave():
    released = ["0 7 4/2 6 1/8 5 3", "1 6 2/7 3 8/0 5 4", "3 5 6/1 8 2/0 7 4"]
    env = gymnasium.make(ID, shape=3)
    assert [sp.Board(env.reset(seed=seed)[0]).format() for seed in (7, None, None)] == released
    if np.__version__ >= "2":  # which wrote the sample
        env, envs = pickle.loads((Path(__file__).parents[1] / "data/pickles-0.2.0/envs.pickle").read_bytes())
        boards = [env.board, env.reset()[0], *envs.reset()[0]]
        assert [sp.Board(each).format() for each in boards] == [
            *released[1:],
            released[1],
            "2 3 0/5 6 8/1 7 4",
        ]


def test_unseeded_environments_differ_and_a_pickled_one_carries_on():
    first, second = (gymnasium.make_vec(ID, num_envs=4, scramble_depth="uniform") for _ in range(2))
    boards = np.concatenate([first.reset()[0], second.reset()[0]])
    assert len(np.unique(boards, axis=0)) == 8
    assert np.array_equal(pickle.loads(pickle.dumps(first)).reset()[0], first.reset()[0])


def test_a_given_board_is_played_or_refused():
    env = gymnasium.make(ID, shape=3)
    env.reset(options={"board": sp.Board.solved(3).apply("DRD")})
    assert [env.step("UDLR".index(move))[2] for move in "ULU"] == [False, False, True]
    for board, cause in [
        (sp.Board.solved(3), "solved already"),
        (sp.Board.random(4, rng=0), "shape"),
        (sp.Board.random(3, goal="snail", rng=0), "goal is not"),
        ([[2, 1, 3], [4, 5, 6], [7, 8, 0]], "cannot reach"),
    ]:
        with pytest.raises(sp.PuzzleError, match=cause):
            env.reset(options={"board": board})


@pytest.mark.parametrize(("mode", "draw"), [("ansi", render.text), ("rgb_array", render.image)])
def test_frames_are_the_pictures_of_the_boards(mode, draw):
    env, envs = gymnasium.make(ID, render_mode=mode), gymnasium.make_vec(ID, num_envs=2, render_mode=mode)
    boards = [env.reset(seed=9)[0], *envs.reset(seed=0)[0]]
    for frame, board in zip([env.render(), *envs.render()], boards, strict=True):
        assert np.array_equal(frame, draw(board))


@pytest.mark.parametrize("action", [-1, 4, 1.0, True, "U", None, [1]])
def test_a_bad_action_is_refused(action):
    env, envs = gymnasium.make(ID).unwrapped, gymnasium.make_vec(ID, num_envs=2)
    for each, given in ((env, action), (envs, [action, action])):
        each.reset(seed=0)
        with pytest.raises(sp.IllegalMoveError, match="action"):
            each.step(given)


@pytest.mark.parametrize(
    "option",
    [
        *({"scramble_depth": depth} for depth in (0, 2.5, "deep", 10**9)),
        *({"num_envs": 0}, {"num_envs": 10**12}, {"max_episode_steps": 0}, {"render_mode": "human"}),
    ],
)
def test_a_bad_option_is_named(option):
    with pytest.raises(sp.InvalidOptionError, match=next(iter(option))):
        gymnasium.make_vec(ID, **option)


def test_a_step_needs_a_reset():
    with pytest.raises(gymnasium.error.ResetNeeded):
        gymnasium.make_vec(ID).step([0])


def test_gymnasium_is_optional():
    code = (
        "import sys; from slidepuzzle import *; assert 'gymnasium' not in sys.modules; "
        "sys.modules['gymnasium'] = None; import slidepuzzle.rl"
    )
    error = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert 'MissingExtraError: gymnasium is missing: install the "rl" extra' in error
