"""Small positions, one rule each."""

from tests.support.positions import position


def test_a_hit_earns_another_ask():
    game = position("8H 3C / 8D 8S 2C", stock="4C 5C")
    assert game.play("0 ask 1 8") == "asked received"
    assert game.holds("3C 8D 8H 8S / 2C")
    assert game.books == [0, 0]
    assert game.to_move == 0


def test_a_miss_passes_the_turn_to_the_askers_left_not_to_the_target():
    game = position("8H / 2C / 3C", stock="4C 5C")
    assert game.play("0 ask 2 8") == "asked missed drew"
    assert game.holds("4C 8H / 2C / 3C")
    assert game.books == [0, 0, 0]
    assert game.to_move == 1


def test_drawing_the_asked_rank_earns_nothing_by_default():
    game = position("8H / 2C", stock="8S 5C")
    assert game.play("0 ask 1 8") == "asked missed drew"
    assert game.holds("8H 8S / 2C")
    assert game.books == [0, 0]
    assert game.to_move == 1


def test_a_lucky_draw_earns_another_ask_even_without_hit_again():
    game = position("8H / 2C", stock="8S 5C", lucky_draw=True, hit_again=False)
    assert game.play("0 ask 1 8") == "asked missed drew"
    assert game.holds("8H 8S / 2C")
    assert game.books == [0, 0]
    assert game.to_move == 0


def test_a_drawn_card_makes_a_book_of_another_rank():
    game = position("8H 3C 3D 3H / 2C", stock="3S 5C")
    assert game.play("0 ask 1 8") == "asked missed drew booked"
    assert game.holds("8H / 2C")
    assert game.books == [1, 0]
    assert game.to_move == 1


def test_both_hands_empty_the_asker_draws_first():
    game = position("8C 8D 8H / 8S", stock="4C 5C 6C")
    assert game.play("0 ask 1 8") == "asked received booked drew drew"
    assert game.holds("4C / 5C")
    assert game.books == [1, 0]
    assert game.to_move == 0


def test_one_card_left_for_two_empty_hands():
    game = position("8C 8D 8H / 8S", stock="4C")
    assert game.play("0 ask 1 8") == "asked received booked drew finished"
    assert game.holds("4C / ")
    assert game.books == [1, 0]
    assert game.result == ([0], "stock_empty")


def test_a_book_made_with_the_last_card_counts():
    game = position("8C 8D 8H / 2C", stock="8S")
    assert game.play("0 ask 1 8") == "asked missed drew booked finished"
    assert game.holds(" / 2C")
    assert game.books == [1, 0]
    assert game.result == ([0], "stock_empty")


def test_a_lucky_last_card_still_ends_the_game_no_books_is_a_shared_win():
    game = position("8C / 2C", stock="8S", lucky_draw=True)
    assert game.play("0 ask 1 8") == "asked missed drew finished"
    assert game.holds("8C 8S / 2C")
    assert game.books == [0, 0]
    assert game.result == ([0, 1], "stock_empty")


def test_the_giver_keeps_cards_back():
    game = position("8H / 8C 8D 8S", stock="4C 5C", policies="all one")
    assert game.play("0 ask 1 8") == "asked received"
    assert game.holds("8H 8S / 8C 8D")
    assert game.books == [0, 0]
    assert game.to_move == 0


def test_giving_all_overrides_the_policy():
    game = position("8H / 8C 8D 2C", stock="4C 5C", policies="all decide", giving="all")
    assert game.play("0 ask 1 8") == "asked received"
    assert game.holds("8C 8D 8H / 2C")
    assert game.books == [0, 0]
    assert game.to_move == 0


def test_decide_waits_even_on_a_single_card():
    game = position("8H / 8C 2C", stock="4C 5C", policies="all decide")
    assert game.play("0 ask 1 8") == "asked"
    assert game.holds("8H / 2C 8C")
    assert game.books == [0, 0]
    assert game.to_move == 1


def test_decide_does_not_wait_on_a_miss():
    game = position("8H / 2C", stock="4C 5C", policies="all decide")
    assert game.play("0 ask 1 8") == "asked missed drew"
    assert game.holds("4C 8H / 2C")
    assert game.books == [0, 0]
    assert game.to_move == 1


def test_the_asker_cannot_move_while_a_give_is_awaited():
    game = position("8H / 8C 2C", stock="4C 5C", policies="all decide")
    game.play("0 ask 1 8")
    assert game.refusal_of("0 ask 1 8") == "not_your_turn"


def test_without_hit_again_the_turn_passes_after_the_give():
    game = position("8H / 2C / 8C 8D 3C", stock="4C 5C", policies="all all decide", hit_again=False)
    assert game.play("0 ask 2 8", "2 give all") == "asked received"
    assert game.holds("8C 8D 8H / 2C / 3C")
    assert game.books == [0, 0, 0]
    assert game.to_move == 1


def test_a_rank_cannot_go_to_and_fro_for_ever():
    game = position("7C / 7D 7H", stock="4C 5C", policies="one one", hit_again=False)
    assert (
        game.play("0 ask 1 7", "1 ask 0 7", "0 ask 1 7", "1 ask 0 7", "0 ask 1 7")
        == "asked received asked received asked received asked received asked received drew"
    )
    assert game.holds("7C 7D 7H / 4C")
    assert game.books == [0, 0]
    assert game.to_move == 1


def test_with_hit_again_giving_one_is_never_overridden():
    game = position("2C 3C 4C 5C 6C / 2D 3D 4D 5D 6D 6H", stock="9C 10C", policies="all one")
    assert (
        game.play("0 ask 1 2", "0 ask 1 3", "0 ask 1 4", "0 ask 1 5", "0 ask 1 6")
        == "asked received asked received asked received asked received asked received"
    )
    assert game.holds("2C 2D 3C 3D 4C 4D 5C 5D 6C 6H / 6D")
    assert game.books == [0, 0]
    assert game.to_move == 0


def test_a_stolen_last_card_is_replaced_once_not_twice():
    game = position("8H / 2C", stock="4C 5C", steal_on_miss=True)
    assert game.play("0 ask 1 8") == "asked missed stole drew"
    assert game.holds("2C 8H / 4C")
    assert game.books == [0, 0]
    assert game.to_move == 1


def test_the_replacement_is_never_lucky():
    game = position("8H / 2C", stock="8S 5C", steal_on_miss=True, lucky_draw=True)
    assert game.play("0 ask 1 8") == "asked missed stole drew"
    assert game.holds("2C 8H / 8S")
    assert game.books == [0, 0]
    assert game.to_move == 1


def test_a_steal_and_its_replacement_each_make_a_book():
    game = position("8H 2D 3D / 2C 3C", stock="3H 5C 6C", steal_on_miss=True, book_size=2)
    assert game.play("0 ask 1 8") == "asked missed stole drew booked booked drew"
    assert game.holds("3D 8H / 5C")
    assert game.books == [1, 1]
    assert game.to_move == 1


def test_pairs_three_of_a_rank_lay_two():
    game = position("8S / 8C 8D 2C", stock="4C 5C", book_size=2)
    assert game.play("0 ask 1 8") == "asked received booked"
    assert game.holds("8S / 2C")
    assert game.books == [1, 0]
    assert game.to_move == 0


def test_an_early_book_keeps_the_turn_and_refills_the_hand():
    game = position("8C 8H / 2C", stock="4C 5C", early_books=True)
    assert game.play("0 lay 8 2") == "booked drew"
    assert game.holds("4C / 2C")
    assert game.books == [1, 0]
    assert game.to_move == 0


def test_pairs_still_in_hand_go_down_at_the_end():
    game = position("8H / 2C 2D 3C 3D 3H", stock="8S", early_books=True)
    assert game.play("0 ask 1 8") == "asked missed drew booked booked booked finished"
    assert game.holds(" / ")
    assert game.books == [1, 2]
    assert game.result == ([1], "stock_empty")


def test_no_lay_without_early_books():
    game = position("8C 8H / 2C", stock="4C 5C")
    assert game.refusal_of("0 lay 8 2") == "wrong_action"


def test_a_triple_cannot_be_laid_from_a_pair():
    game = position("8C 8H / 2C", stock="4C 5C", early_books=True)
    assert game.refusal_of("0 lay 8 3") == "too_few_cards"


def test_stock_or_hand_giving_the_last_card_ends_it():
    game = position("8H 3C / 8S", stock="4C 5C", end="stock_or_hand")
    assert game.play("0 ask 1 8") == "asked received finished"
    assert game.holds("3C 8H 8S / ")
    assert game.books == [0, 0]
    assert game.result == ([0, 1], "hand_empty")


def test_all_books_a_miss_on_an_empty_stock_skips_an_empty_seat():
    game = position("8C 8D 2C / / 8H 8S 2D / 2H 2S 3C / 3D 3H 3S", stock="", end="all_books")
    assert game.play("0 ask 3 8") == "asked missed"
    assert game.holds("2C 8C 8D /  / 2D 8H 8S / 2H 2S 3C / 3D 3H 3S")
    assert game.books == [0, 0, 0, 0, 0]
    assert game.to_move == 2


def test_all_books_an_asker_left_without_cards_loses_the_turn():
    game = position("8C 8D 8H / 8S 2C / 2D 2H 2S", stock="", end="all_books")
    assert game.play("0 ask 1 8") == "asked received booked"
    assert game.holds(" / 2C / 2D 2H 2S")
    assert game.books == [1, 0, 0]
    assert game.to_move == 1


def test_all_books_an_empty_seat_cannot_be_asked():
    game = position("8C 8D / / 8H 8S", stock="", end="all_books")
    assert game.refusal_of("0 ask 1 8") == "invalid_target"


def test_all_books_orphans_do_not_keep_the_game_going():
    game = position("8C 8D 2C / 8H 3C / 8S", stock="", end="all_books", book_size=3)
    assert game.play("0 ask 1 8") == "asked received booked finished"
    assert game.holds("2C / 3C / 8S")
    assert game.books == [1, 0, 0]
    assert game.result == ([0], "played_out")


def test_a_rank_must_be_held():
    game = position("8H / 2C", stock="4C 5C")
    assert game.refusal_of("0 ask 1 2") == "rank_not_held"
