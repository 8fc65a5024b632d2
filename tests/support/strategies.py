"""Hypothesis strategies."""

from hypothesis import strategies as st

from gofish.domain.engine.rules import MAX_DEALT, Rules


@st.composite
def seats_and_rules(draw):
    seats = draw(st.integers(2, 6))
    rules = Rules(
        hand_size=draw(st.none() | st.integers(3, min(10, MAX_DEALT // seats))),
        giving=draw(st.sampled_from(["choice", "all"])),
        hit_again=draw(st.booleans()),
        early_books=draw(st.booleans()),
        steal_on_miss=draw(st.booleans()),
        lucky_draw=draw(st.booleans()),
        book_size=draw(st.sampled_from([4, 3, 2])),
        end=draw(st.sampled_from(["stock", "stock_or_hand", "all_books"])),
    )
    return seats, rules


policies = st.lists(st.sampled_from(["all", "one", "decide"]), min_size=6, max_size=6)
seeds = st.integers(0, 2**32)
