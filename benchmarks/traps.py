"""How often the review catches each kind of trouble, and how often it troubles a clean table.

    python -m benchmarks.traps [WORLDS_OF_EACH_KIND]

Every table is fresh, and its columns get random names, so that only values are evidence.
"""

import sys
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import expit

from causal_demo import OpenQuestionError
from causal_demo.methods.question import Question
from causal_demo.methods.review.steps import review

EFFECT = 2.0
TRAPS, CLEAN = {}, {}


@dataclass(frozen=True)
class World:
    table: pd.DataFrame
    question: Question


def world(table, *covariates, randomized=True):
    return World(table, Question("w", "y", covariates=covariates, randomized=randomized))


def trap(kind, ending):
    def register(build):
        TRAPS[build.__name__] = build, (kind, ending)
        return build

    return register


def clean(build):
    CLEAN[build.__name__] = build
    return build


def people(luck, rows=3_000, share=0.5):
    """A lottery. `base` is the outcome if left alone, and is dropped from every table."""
    table = pd.DataFrame(
        {
            "age": luck.integers(18, 80, rows),
            "income": luck.lognormal(10, 0.5, rows).round(),
            "device": luck.choice(["phone", "desktop", "tablet"], rows, p=[0.5, 0.4, 0.1]),
            "w": 1 * (luck.random(rows) < share),
        }
    )
    base = 30 + 0.3 * table.age + 8 * (table.device == "desktop") + luck.gamma(4, 2, rows)
    return treated(table.assign(base=base), table.w)


def treated(table, action):
    return table.assign(w=1 * action, y=(table.base + EFFECT * action).round(2))


def chosen_by(luck, table, odds):
    return treated(table, luck.random(len(table)) < odds)


def days(luck, rows, count):
    return pd.Series(
        pd.Timestamp("2025-01-01") + pd.to_timedelta(luck.integers(count, size=rows), "D")
    )


def bought(luck, table, rate=0.1):
    return 1 * (luck.random(len(table)) < rate * table.base / 55 + 0.03 * table.w)


def in_groups(luck, table, count):
    group = luck.integers(count, size=len(table))
    table = table.assign(base=table.base + luck.normal(0, 4, count)[group])
    return treated(table, luck.permutation(count)[group] % 2), group


@trap("labels", "mended")
def numbers_that_are_labels(luck):
    table, count = people(luck), luck.choice([20, 80, 300])
    place, wealth = luck.integers(count, size=len(table)), luck.normal(size=count)
    table = table.assign(
        zip=luck.choice(90_000, count, replace=False)[place], base=table.base + 6 * wealth[place]
    )
    return world(
        chosen_by(luck, table, expit(wealth[place])), "zip", "age", "device", randomized=False
    )


@trap("cycles", "mended")
def a_time_with_a_cycle(luck):
    table = people(luck)
    when = days(luck, len(table), 730) + pd.to_timedelta(
        luck.integers(86_400, size=len(table)), "s"
    )
    busy = [when.dt.day_of_week >= 5, when.dt.hour >= 18, when.dt.month == 12, when.dt.day <= 5][
        luck.integers(4)
    ]
    written = [when, when.astype(str), (when - pd.Timestamp(0)).dt.total_seconds()][
        luck.integers(3)
    ]
    table = table.assign(when=written, base=table.base + 12 * busy)
    return world(
        chosen_by(luck, table, 0.25 + 0.5 * busy), "when", "age", "device", randomized=False
    )


@trap("look-ahead", "asked")
def a_covariate_that_holds_the_outcome(luck):
    table = people(luck)
    table = chosen_by(luck, table, expit((table.age - 50) / 20))
    before = luck.gamma(3, 5, len(table))
    leak = [
        table.y + before,
        1.19 * table.y,
        400 + before + table.y,
        pd.qcut(table.y, 4, list("abcd")),
        table.y.rank(),
    ]
    return world(table.assign(leak=leak[luck.integers(5)]), "age", "leak", randomized=False)


@trap("look-ahead", "asked")
def a_balance_before_and_after(luck):
    table = people(luck).assign(start=luck.normal(0, 300, 3_000).round(2))
    return world(table.eval("end = start - y"), "start", "end", "age", randomized=False)


@trap("look-ahead", "asked")
def an_order_date_for_buyers_only(luck):
    table = people(luck)
    table["y"] = bought(luck, table)
    return world(
        table.assign(ordered=days(luck, len(table), 30).where(table.y == 1)),
        "ordered",
        "age",
        randomized=False,
    )


@trap("look-ahead", "asked")
def a_click_held_fixed_in_a_test(luck):
    table = people(luck)
    return world(table.assign(clicked=table.w * (luck.random(len(table)) < 0.3)), "clicked", "age")


@trap("dropout", "noted")
def the_unhappy_leave_one_arm(luck):
    table = people(luck)
    leaves = luck.random(len(table)) < 0.03 + 0.5 * table.w * (table.base < table.base.median())
    return world(table.assign(y=table.y.mask(leaves)))


@trap("blank outcomes", "asked")
def a_blank_for_no_sale(luck):
    table = people(luck)
    return world(
        table.assign(y=[table.y, 1 + 0 * table.y][luck.integers(2)].where(bought(luck, table) == 1))
    )


@trap("imbalance", "withheld")
def rows_lost_from_one_arm(luck):
    table = people(luck, 8_000)
    table["old"] = 1 * (table.age > 50)
    at_risk = [table.device == "desktop", table.age > 60][luck.integers(2)]
    return world(
        table[~(at_risk & (table.w == luck.integers(2)) & (luck.random(len(table)) < 0.5))]
    )


@trap("imbalance", "withheld")
def odds_that_differ_by_a_label(luck):
    table = people(luck)
    return world(chosen_by(luck, table, np.where(table.device == "desktop", 0.7, 0.35)))


@trap("imbalance", "withheld")
def chosen_by_a_number_and_called_a_lottery(luck):
    table = people(luck)
    return world(chosen_by(luck, table, expit((table.age - 48.5) / 20)))


@trap("self-selection", "withheld")
def those_who_took_an_offer_against_the_rest(luck):
    table = people(luck)
    table["offered"] = table.w
    return world(
        chosen_by(luck, table, table.offered * expit((table.base - 55) / 5)).drop(
            columns=["age", "device"]
        )
    )


@trap("unequal odds", "mended")
def odds_that_differ_by_a_covariate(luck):
    table = people(luck)
    return world(chosen_by(luck, table, np.where(table.device == "desktop", 0.8, 0.3)), "device")


@trap("changing odds", "mended")
def odds_that_changed_over_time(luck):
    table = people(luck, 6_000)
    when = days(luck, len(table), 28)
    day = (when - when.min()).dt.days
    odds = [
        np.where(day < 14, 0.1, 0.5),
        np.where(day < 14, 0.3, 0.7),
        0.05 + day / 50,
        np.where(when.dt.day_of_week > 4, 0.8, 0.4),
    ]
    written = [when, when.dt.strftime("%d/%m/%Y"), when.dt.strftime("%Y%m%d").astype(int)]
    table = table.assign(
        when=written[luck.integers(3)], base=table.base + day / 2 + 5 * (when.dt.day_of_week > 4)
    )
    return world(chosen_by(luck, table, odds[luck.integers(4)]))


@trap("repeats", "mended")
def rows_repeated_by_a_join(luck):
    table = people(luck, 1_000).assign(who=[f"u{n}" for n in range(1_000)])
    table = table.loc[table.index.repeat(luck.integers(1, 8, 1_000))]
    form = luck.integers(3)
    return world(
        table.drop(columns="who")
        if form == 0
        else table.assign(order=range(len(table)))
        if form == 1
        else table
    )


@trap("repeats", "mended")
def a_file_pasted_in_twice(luck):
    table = people(luck).drop(columns="income")
    table["y"] = bought(luck, table)
    return world(pd.concat([table, table]))


@trap("groups", "mended")
def whole_groups_treated(luck):
    count = luck.choice([12, 40, 600])
    table, group = in_groups(luck, people(luck), count)
    names = [
        group + 100,
        np.char.add("shop ", group.astype(str)),
        luck.normal(900, 200, count).round(1)[group],
    ]
    return world(table.assign(shop=names[luck.integers(3)]), "age")


@trap("groups", "mended")
def whole_days_treated(luck):
    table, day = in_groups(luck, people(luck), 30)
    seconds = 86_400 * day + luck.integers(86_400, size=len(table))
    return world(table.assign(when=pd.Timestamp("2025-03-01") + pd.to_timedelta(seconds, "s")))


@trap("groups", "mended")
def repeated_customers_among_guests(luck):
    table, who = in_groups(luck, people(luck), 700)
    is_guest = luck.random(len(table)) < 0.3
    table = treated(table, np.where(is_guest, luck.integers(2, size=len(table)), table.w))
    return world(table.assign(who=np.where(is_guest, "guest", np.char.add("c", who.astype(str)))))


@trap("counts", "asked")
def a_row_for_many_people(luck):
    table = people(luck, 20_000)
    table["y"] = [bought(luck, table), (table.y // 12).clip(3, 6)][luck.integers(2)]
    keys = [["w", "y"], ["device", "w", "y"], ["age", "w", "y"]][luck.integers(3)]
    return world(table.groupby(keys).size().reset_index(name="n"))


@trap("counts", "asked")
def visitors_and_conversions(luck):
    table = people(luck, 20_000, share=0.7).assign(day=days(luck, 20_000, 14))
    table["y"] = bought(luck, table)
    keys = [["w"], ["day", "w"], ["device", "w"]][luck.integers(3)]
    return world(
        table.groupby(keys).y.agg(n="size", y=["sum", "mean"][luck.integers(2)]).reset_index()
    )


@trap("units", "asked")
def mixed_units(luck):
    table, form = people(luck), luck.integers(3)
    is_other = luck.random(len(table)) < 0.3
    labels = np.where(is_other, *[("GBP", "EUR"), ("old till", "new till"), ("", "")][form])
    return world(
        table.assign(source=labels, y=table.y * np.where(is_other, 100 if form else 0.85, 1))
    )


@trap("codes", "asked")
def a_code_for_no_answer(luck):
    table, form = people(luck), luck.integers(5)
    scale = (table.y // 10 - 2).clip(1, 5)
    values, code = [(scale, 9), (scale, 99), (scale, -1), (table.y, -999), (table.y, 9999)][form]
    return world(table.assign(y=values.mask(luck.random(len(table)) < 0.03, code)))


@trap("codes", "mended")
def words_or_codes_in_a_covariate(luck):
    table = people(luck)
    table = chosen_by(luck, table, expit((table.age - 50) / 20))
    odd = [-1, 999, "k.A.", "refused"][luck.integers(4)]
    age = table.age.astype(object if isinstance(odd, str) else int).mask(
        luck.random(len(table)) < 0.02, odd
    )
    return world(table.assign(age=age), "age", "device", randomized=False)


@trap("slips", "asked")
def a_total_or_a_slip_among_the_outcomes(luck):
    table = people(luck)
    table.loc[7, "y"] = [table.y.sum().round(2), 100 * table.y[7]][luck.integers(2)]
    return world(table)


@trap("words", "asked")
def words_among_the_outcomes(luck):
    table = people(luck)
    return world(
        table.assign(y=table.y.astype(object).mask(luck.random(len(table)) < 0.01, "pending"))
    )


@trap("before and after", "withheld")
def a_launch_for_everyone_on_one_day(luck):
    table = people(luck)
    when = days(luck, len(table), 60)
    table = treated(table.assign(when=when), when >= when.quantile(luck.uniform(0.3, 0.7)))
    return world(table, "age", randomized=luck.random() < 0.5)


@trap("blackout", "withheld")
def recording_that_stopped_in_one_arm(luck):
    table = people(luck, 8_000)
    when = days(luck, len(table), 28)
    is_lost = (table.w == luck.integers(2)) & (when.dt.day > 21)
    return world(table.assign(when=when, y=bought(luck, table) * ~is_lost))


@trap("repeats", "mended")
def buyers_logged_twice_in_one_arm(luck):
    table = people(luck).assign(who=np.arange(3_000) * 7)
    table["y"] = bought(luck, table)
    return world(pd.concat([table, table.query("w == 1 and y == 1")]))


@trap("both arms", "withheld")
def people_listed_in_both_arms(luck):
    table = people(luck).assign(who=[f"u{n}" for n in range(3_000)])
    return world(pd.concat([table, table[: luck.integers(150, 900)].eval("w = 1 - w")]))


@trap("rows per person", "withheld")
def a_row_for_each_order(luck):
    table = people(luck).assign(who=[f"u{n}" for n in range(3_000)])
    table = table.loc[table.index.repeat(1 + luck.poisson(0.8 + 0.4 * table.w))]
    return world(table.assign(y=luck.gamma(6, 5, len(table)).round(2)))


@trap("threshold", "withheld")
def a_threshold_called_a_lottery(luck):
    table = people(luck)
    table["age"] += luck.integers(2) * luck.random(3_000)
    return world(treated(table, table.age > luck.uniform(30, 65)))


@trap("counts", "asked")
def daily_totals_of_an_uneven_split(luck):
    table = pd.DataFrame({"day": np.repeat(range(30), 2), "w": [0, 1] * 30})
    visitors = luck.poisson(np.where(table.w, 900, 100))
    return world(table.assign(n=visitors, y=(visitors * luck.normal(5, 0.5, 60)).round(2)))


@trap("blank confounder", "mended")
def a_confounder_blank_in_some_rows(luck):
    table = people(luck)
    table = chosen_by(luck, table, expit((table.age - 50) / 10))
    return world(
        table.assign(age=table.age.mask(luck.random(3_000) < 0.3)),
        "age",
        "device",
        randomized=False,
    )


@trap("look-ahead", "asked")
def a_noisy_copy_of_the_outcome(luck):
    table = people(luck)
    table = chosen_by(
        luck, table.assign(base=table.base - 0.2 * table.age), expit((table.age - 50) / 20)
    )
    table["y"] += 6 * table.w
    return world(
        table.assign(points=(table.y + luck.normal(0, 2, 3_000)) // 2),
        "age",
        "points",
        randomized=False,
    )


@clean
def a_test_with_revenue_at_two_prices(luck):
    table = people(luck).drop(columns=["age", "income"])
    table["y"] = luck.negative_binomial(2, 2 / (22 + 5 * table.w))
    return world(table.assign(revenue=(table.y * (9.99 - table.w)).round(2)))


@clean
def a_test_assigned_by_bucket_with_a_mediator(luck):
    table = people(luck).assign(bucket=luck.integers(100, size=3_000))
    table = treated(table, table.bucket < 50)
    visits = luck.poisson(3 + table.w)
    return world(table.assign(visits=visits, y=table.base + 2 * visits))


@clean
def a_plain_test(luck):
    table = people(
        luck, luck.choice([60, 400, 5_000]), luck.choice([0.5, 0.9, luck.uniform(0.2, 0.8)])
    )
    return world(table, *["age", "device"][: luck.integers(3)])


@clean
def a_test_with_ids_dates_and_blanks(luck):
    table = (
        people(luck).sort_values("w").assign(who=range(3_000), name=[f"c{n}" for n in range(3_000)])
    )
    table = table.assign(
        day=days(luck, 3_000, 60).to_numpy(), y=table.y.mask(luck.random(3_000) < 0.05)
    )
    table["sent on"] = table.day.where(table.w == 1)
    return world(
        table.assign(cost=0.3 * table.w, income=table.income.mask(luck.random(3_000) < 0.2)),
        "income",
        "day",
    )


@clean
def a_test_with_a_funnel(luck):
    table = people(luck, 10_000, luck.choice([0.5, 0.8, luck.uniform(0.3, 0.7)]))
    table["clicked"] = table.w * (luck.random(10_000) < 0.3)
    table["visited"] = luck.random(10_000) < 0.2 + 0.3 * table.clicked
    table["orders"] = table.visited * luck.poisson(0.6, 10_000)
    table["spend"] = (table.orders * luck.lognormal(3.5, 1, 10_000)).round(2)
    table["y"] = [table.spend, table.orders, 1 * (table.orders > 0), 1 * table.visited][
        luck.integers(4)
    ]
    return world(table, "age")


@clean
def a_test_with_other_outcomes(luck):
    table = people(luck)
    table["y"] += luck.choice([0, 10]) * table.w
    table["pages"] = luck.poisson(4 + 0.5 * table.w)
    table["y"] += table.pages
    return world(
        table.assign(
            profit=(0.3 * table.y + luck.normal(size=3_000)).round(2),
            minutes=luck.gamma(2, 3 + 2 * table.w),
        )
    )


@clean
def a_test_of_rare_skewed_spend(luck):
    table = people(luck, 10_000, 0.95)
    return world(
        table.assign(
            y=(luck.random(10_000) < 0.04) * luck.lognormal(3.5, 1.5, 10_000).round(2)
        ).drop(columns="income")
    )


@clean
def a_test_of_few_coarse_columns(luck):
    table = people(luck, luck.choice([40, 300, 8_000]))[["w", "device", "base", "y", "age"]]
    outcomes = [
        bought(luck, table, 0.3),
        luck.poisson(table.base / 20),
        table.y.round(),
        luck.choice([0, 9, 29, 99], len(table)),
    ]
    return world(
        table.assign(y=outcomes[luck.integers(4)]).drop(
            columns=["age", "device"][: luck.integers(3)]
        )
    )


@clean
def a_test_of_four_arms(luck):
    table = people(luck)
    return World(
        table.assign(w=luck.choice(list("abcd"), 3_000)), Question("w", "y", "a", randomized=True)
    )


@clean
def a_test_of_an_amount(luck):
    table = people(luck).assign(w=luck.integers(5, 40, 3_000))
    return world(table.assign(y=table.base - table.w / 2, discount=40 - table.w), "age")


@clean
def a_study_with_the_earlier_outcome(luck):
    table = people(luck, luck.choice([300, 3_000]))
    table["before"] = (
        luck.choice([1, 3, 12])
        * table.base
        * luck.lognormal(0, luck.uniform(0.05, 0.4), len(table))
    ).round(2)
    table["visits"] = luck.poisson(table.base / 10)
    table = chosen_by(luck, table, expit((table.base - 55) / 12))
    return world(table, "before", "age", "income", "device", "visits", randomized=False)


@clean
def a_study_of_counts_and_kinds(luck):
    table = people(luck)
    table["size"] = luck.choice(["small", "large"], 3_000)
    table["past"] = luck.poisson(table.base / 5)
    table = chosen_by(luck, table, expit((table.past - 11) / 4))
    table["y"] = luck.poisson(table.base / 25 * np.where(table["size"] == "large", 8, 1))
    return world(table, "past", "size", "age", randomized=False)


def disguised(built, luck):
    """The same world under random column names."""
    table, question = built.table.drop(columns="base", errors="ignore"), built.question
    names = {name: f"c{luck.integers(10**9)}" for name in table}
    roles = {
        "treatment": names["w"],
        "outcome": names["y"],
        "covariates": tuple(names[n] for n in question.covariates),
    }
    return World(table.rename(columns=names), replace(question, **roles))


def endings(build, seed):
    """The kind and the ending of each finding in a fresh world."""
    luck = np.random.default_rng([seed, *build.__name__.encode()])
    built = disguised(build(luck), luck)
    try:
        findings = review(built.table, built.question).findings
    except OpenQuestionError as asked:
        findings = [asked.finding]
    return [(finding.kind, finding.ending) for finding in findings]


def caught(name, seeds):
    build, right = TRAPS[name]
    return np.mean([right in endings(build, seed) for seed in seeds])


def unhindered(name, seeds):
    return np.mean(
        [all(ending == "noted" for _, ending in endings(CLEAN[name], seed)) for seed in seeds]
    )


if __name__ == "__main__":
    fresh = range(1_000, 1_000 + (int(sys.argv[1]) if sys.argv[1:] else 200))
    for kinds, rate in ((TRAPS, caught), (CLEAN, unhindered)):
        for kind in kinds:
            print(f"{kind.replace('_', ' ')}: {rate.__name__} {rate(kind, fresh):.3f}", flush=True)
