import asyncio

from intentctl.cluster.sharing import Shared, Turns


def test_a_namespace_with_a_long_queue_does_not_hold_up_another():
    turns, served = Turns(1), []

    async def request(party):
        async with turns.of(party):
            await asyncio.sleep(0)
            served.append(party)

    async def flood():
        await asyncio.gather(*map(request, ["busy"] * 50 + ["quiet"]))

    asyncio.run(flood())
    assert served.index("quiet") <= 2


def test_a_shared_read_is_never_one_that_began_before_it_was_asked_for():
    world, reads, begun = ["old"], [], asyncio.Event()

    async def read(_):
        reads.append(seen := world[0])
        begun.set()
        await asyncio.sleep(0.01)
        return seen

    async def story():
        shared = Shared(read)
        early = asyncio.create_task(shared("key"))
        await begun.wait()
        world[0] = "new"
        return await asyncio.gather(early, shared("key"), shared("key"))

    assert asyncio.run(story()) == ["old", "new", "new"]
    assert len(reads) == 2


def test_slots_are_not_idle_while_a_slow_request_holds_one():
    turns = Turns(2)

    async def story():
        async with turns.of("slow"):
            await asyncio.sleep(0.01)
            during = turns.idle_for
        await asyncio.sleep(0.01)
        return during, turns.idle_for

    during, after = asyncio.run(story())
    assert during == 0 < after
