"""The sandbox in the programs that host it: event loops, threads, other time zones."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from tellerbox.sandbox import AsyncSandbox, Sandbox

TASK = "budget/pay-costliest-debt"


def run_in_a_thread(coroutine):
    """pytest-playwright may already run an event loop in the main one."""
    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, coroutine).result()


def test_a_second_sandbox_works_inside_a_running_loop_on_another_thread(screen, tmp_path):
    async def notebook_cell():
        with Sandbox() as second:
            episode = second.episode(TASK, seed=7)
            frame = episode.step({"action": "screenshot"}).observation.screenshot
            report = episode.finish()
        assert episode.finish() == report
        assert (episode.save(tmp_path) / "trajectory.json").exists()
        with pytest.raises(RuntimeError, match="closed"):
            second.episode(TASK)
        return frame

    assert run_in_a_thread(notebook_cell()) == screen.frame


@pytest.mark.parametrize("remote", [False, True])
def test_async_episodes_step_side_by_side(screen, remote, request):
    url = request.getfixturevalue("served").url if remote else None
    links = [screen[f"nav.{page}"].center for page in ("goals", "bills")]

    async def follow(box, link):
        async with box.episode(TASK, seed=7) as episode:
            result = await episode.step({"action": "left_click", "coordinate": link})
            return result.observation.url, (await episode.finish()).steps

    async def both():
        async with AsyncSandbox(url=url) as box:
            return await asyncio.gather(*(follow(box, link) for link in links))

    assert run_in_a_thread(both()) == [("/budget/goals", 1), ("/budget/bills", 1)]


@pytest.mark.slow
def test_another_time_zone_and_locale_give_the_same_pixels(screen, tellerbox, tmp_path):
    screen.click("nav.transactions", "nav.debts", "planner.extra")
    folder = screen.episode.save(tmp_path / "here")
    abroad = {"TZ": "Pacific/Kiritimati", "LC_ALL": "de_DE.UTF-8", "LANGUAGE": "de"}
    assert tellerbox("replay", folder, **abroad).stdout == "1 of 1 trajectories matched.\n"
