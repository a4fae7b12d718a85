"""Programs for gym before 0.26, on the real gym 0.26."""

import json

from helpers import command, needs

from tfcompat_summary.legacy.detect.check import check

pytestmark = needs("gym-0.26")

OLD = """\
import copy, json
import gym
import numpy as np

class Doubled(gym.Wrapper):
    def step(self, action):
        state, reward, done, info = self.env.step(action)
        return state, np.float(2 * reward), done, info

def episode(env):
    env.seed(3)
    states, rewards, done = [env.reset().tolist()], [], False
    while not done:
        state, reward, done, info = env.step(1)
        states.append(state.tolist())
        rewards.append(reward)
    return states, rewards, info

env = gym.make("CartPole-v1")
env._max_episode_steps = 3
print(json.dumps([episode(env), episode(env.unwrapped), episode(Doubled(copy.deepcopy(env)))]))
"""


def test_an_old_program_gets_the_same_episodes_through_the_old_calls(tmp_path):
    import gym

    todays = gym.make("CartPole-v1", disable_env_checker=True)
    states, is_over = [todays.reset(seed=3)[0].tolist()], False
    while not is_over:
        state, _, is_over, _, _ = todays.step(1)
        states.append(state.tolist())
    (tmp_path / "train.py").write_text(OLD)
    assert json.loads(command("run", "train.py", cwd=tmp_path).stdout) == [
        [states[:4], [1, 1, 1], {"TimeLimit.truncated": True}],
        [states, [1] * (len(states) - 1), {}],
        [states[:4], [2, 2, 2], {"TimeLimit.truncated": True}],
    ]
    assert not check(str(tmp_path / "train.py")).obstacles


def test_a_program_that_converts_by_itself_keeps_todays_calls(tmp_path):
    (tmp_path / "train.py").write_text(
        "import gym, numpy as np\n"
        "class Old(gym.Wrapper):\n"
        "    def step(self, action):\n"
        "        state, reward, a, b, info = self.env.step(action)\n"
        "        return state, np.float(reward), a or b, info\n"
        "env = Old(gym.make('CartPole-v1', disable_env_checker=True))\n"
        "state, info = env.reset()\n"
        "state, reward, done, info = env.step(0)\n"
        "print(reward, done)\n"
    )
    assert command("run", "train.py", cwd=tmp_path).stdout == "1.0 False\n"
