"""What the verdict, the findings and the metrics' cards say of a forecast."""

import math

from reportgen.content.message import Argument, Capitalised, Joined, Message, Name, message, messages, names
from reportgen.content.presenter import Explanation, FindingWords, Wordings
from reportgen.content.quantities import Count, Number, Percent
from reportgen.tasks.regression.forecasts.checks import NaiveDoubt, NoLeadOverNaive, naive_rivals
from reportgen.tasks.regression.forecasts.common_shocks import CommonShocks
from reportgen.tasks.regression.forecasts.details import Forecast
from reportgen.tasks.regression.forecasts.lagging import Lagging
from reportgen.tasks.regression.forecasts.metrics import NAIVE_RULES
from reportgen.tasks.regression.present.explanations import Predicting

CODE = "no-better-than-naive"


def _forecast(p: Predicting) -> Forecast:
    assert p.e.details.forecast is not None
    return p.e.details.forecast


def _repeating(p: Predicting) -> Message:
    """The naive forecast in everyday words."""
    forecast = _forecast(p)
    return message(f"forecast.repeating.{forecast.cycle or forecast.rule}")


def what_naive_does(p: Predicting) -> Message:
    forecast = _forecast(p)
    if forecast.cycle or forecast.rule == "series_mean":
        return message(f"forecast.naive.{forecast.cycle or forecast.rule}")
    if forecast.season > 1:
        return message("forecast.naive.seasonal", season=Count(forecast.season))
    return message("forecast.naive.at_cutoff" if forecast.knows_horizon else "forecast.naive.one_step")


def is_judged_against_naive(p: Predicting) -> bool:
    return p.e.metrics[p.e.primary].baseline_rule in NAIVE_RULES


def rival(p: Predicting) -> Argument:
    """None unless the verdict is about a naive forecast."""
    finding = p.judgement.finding(CODE)
    if finding and isinstance(finding.facts, NoLeadOverNaive) and finding.facts.naive_rival:
        return Name(finding.facts.naive_rival)
    return _repeating(p) if is_judged_against_naive(p) else None


def _some_cases(p: Predicting) -> Message | None:
    sums = p.e.sums
    is_all = sums["with_naive"] >= sums["n"]
    return None if is_all else message("forecast.evidence.some_cases", cases=Count(sums["with_naive"]))


def _mean_errors(p: Predicting) -> tuple[float, float]:
    """The model's and the naive forecast's, on the cases that have a naive forecast."""
    sums = p.e.sums
    return sums["absolute_with_naive"] / sums["with_naive"], sums["naive_absolute"] / sums["with_naive"]


def _root_mean_squares(p: Predicting) -> list[float]:
    return [math.sqrt(p.e.sums[name] / p.e.sums["with_naive"]) for name in ("squared_with_naive", "naive_squared")]


def against_naive(p: Predicting) -> Message:
    if _forecast(p).yardstick == "relative_rmse":
        ours, theirs = (p.figure("rmse", error) for error in _root_mean_squares(p))
        naive, cases = what_naive_does(p), _some_cases(p)
        return message("forecast.evidence.many_zeros", cases=cases, ours=ours, theirs=theirs, naive=naive)
    (ours, theirs), naive = (p.figure("mae", error) for error in _mean_errors(p)), what_naive_does(p)
    return message("forecast.evidence.off_against", cases=_some_cases(p), ours=ours, theirs=theirs, naive=naive)


def series_ahead(p: Predicting) -> Message | None:
    forecast = _forecast(p)
    if forecast.series_with_naive < 2 or forecast.yardstick != "relative_mae":
        return None
    return message(
        "forecast.evidence.series", ahead=Count(forecast.series_ahead), among=Count(forecast.series_with_naive)
    )


def shortcoming(p: Predicting) -> Message | None:
    """A lead that a few large series give."""
    forecast = p.e.details.forecast
    if not (forecast and is_judged_against_naive(p)) or 2 * forecast.series_ahead >= forecast.series_with_naive:
        return None
    return _few_series(forecast) if series_ahead(p) else None


def _few_series(forecast: Forecast) -> Message:
    ahead, among = Count(forecast.series_ahead), Count(forecast.series_with_naive)
    return message("findings.no-better-than-naive.caveat.series", ahead=ahead, among=among)


def support(p: Predicting) -> Message | None:
    """Where the verdict rests on another baseline, the naive forecast still has its say."""
    if not p.e.sums.get("with_naive"):
        return None
    if is_judged_against_naive(p):
        return series_ahead(p)
    off = p.figure("mae", _mean_errors(p)[1])
    return message("forecast.evidence.naive_too", off=off, cases=_some_cases(p), naive=what_naive_does(p))


def lacks_naive(p: Predicting) -> bool:
    return p.e.details.forecast is not None and not (p.e.sums.get("with_naive") or naive_rivals(p.e))


def usual_step(p: Predicting) -> Message | None:
    return message("forecast.give_past") if lacks_naive(p) else None


def short_test(p: Predicting) -> Message | None:
    shocks = p.e.details.forecast and p.e.details.forecast.shocks
    return message("forecast.short_test", cutoffs=Count(shocks.cutoffs)) if shocks else None


def limitation(p: Predicting) -> Message | None:
    return message("forecast.no_naive.no_past") if lacks_naive(p) else None


def scorecard_note(p: Predicting) -> Message | None:
    if not is_judged_against_naive(p) or p.e.metrics["mae"].baseline_rule in NAIVE_RULES:
        return None
    return message("forecast.low_bar")


def _against_rival(p: Predicting, name: str) -> Message:
    comparison = next(each for each in naive_rivals(p.e) if each.against == name)
    key = comparison.decided_by
    assert key is not None
    change = comparison.metrics[key]
    ours, theirs = p.figure(key, change.value), p.figure(key, change.other)
    return message(
        "findings.no-better-than-naive.text.rival", measure=p.title(key), ours=ours, theirs=theirs, other=Name(name)
    )


def _against_worked_out(p: Predicting, key: str) -> Message:
    if p.e.metrics[key].value is None:
        return message("findings.no-better-than-naive.text.never_off")
    if not p.e.declared[key].is_relative:
        ours, theirs = p.value(key), p.baseline_value(key)
        return message("findings.no-better-than-naive.text.other", measure=p.title(key), ours=ours, theirs=theirs)
    likely = message("findings.no-better-than-naive.likely", ends=p.span(key)) if p.e.metrics[key].margin else None
    return message("findings.no-better-than-naive.text.times", times=p.value(key), likely=likely)


def _lagging(facts: Lagging) -> FindingWords:
    say = messages("findings.no-better-than-naive.lagging", times=Number(round(facts.times_naive, 2)))
    return FindingWords(say("title"), say("text"), say("next"), None, say("caveat"))


def no_better_than_naive(p: Predicting, facts: NoLeadOverNaive | NaiveDoubt | Lagging) -> FindingWords:
    if isinstance(facts, Lagging):
        return _lagging(facts)
    scope, key = (facts.scope, _forecast(p).yardstick) if isinstance(facts, NaiveDoubt) else ("all", facts.metric)
    say, rival = messages("findings.no-better-than-naive"), facts.naive_rival
    if scope == "series_alike":
        text = say("text.series", times=p.value(key, _forecast(p).series_alike))
        return FindingWords(say("title.series"), text, say("next.series"), "forecast", _few_series(_forecast(p)))
    standing = say(f"standing.{facts.shown}", other=Name(rival) if rival else _repeating(p))
    said, step = [_against_rival(p, rival) if rival else _against_worked_out(p, key)], say("next.use_naive")
    if facts.shown == "undecided":
        said.append(say("unsettled"))
        step = say("next.more_cases")
    if scope == "one_step":
        said.append(say("only_one_step"))
        standing, step = say("standing.one_step", standing=standing), say("next.horizon")
    title, caveat = say("title.standing", how=standing), say("caveat.standing", how=standing)
    if isinstance(facts, NoLeadOverNaive) and facts.leads_in_part:
        step, caveat = say("next.series"), say("caveat.in_part", other=_repeating(p))
    text = say("text.sentences", sentences=Joined(said))
    return FindingWords(title, text, step, "comparison" if rival else "forecast", caveat)


def few_cutoffs(p: Predicting, facts: CommonShocks) -> FindingWords:
    say = messages("findings.few-cutoffs", cutoffs=Count(facts.cutoffs))
    ranges = say("ranges.one" if facts.cutoffs == 1 else "ranges.few")
    if p.judgement.is_alarm("few-cutoffs"):
        return FindingWords(say("title"), say("text", ranges=ranges), say("next"), "forecast", say("caveat"))
    return FindingWords(say("short"), ranges, say("next"), "forecast", say("caveat"))


def relative_error(p: Predicting, key: str) -> Explanation:
    value, (ours, theirs) = (
        p.e.value(key),
        map(Number, _mean_errors(p) if key == "relative_mae" else _root_mean_squares(p)),
    )
    say = messages("metrics.relative_mae", ours=ours, theirs=theirs, share=Percent(abs(1 - value)))
    size = say("result.same" if value == 1 else "result.smaller" if value < 1 else "result.larger")
    return Explanation(say("result.text", cases=_some_cases(p), size=size, naive=what_naive_does(p)), say("worked"))


def mase(p: Predicting, key: str) -> Explanation:
    forecast, scaled, say = _forecast(p), round(p.e.sums["scaled_series"]), messages("metrics.mase")
    season = p.options.season or 1
    change = say("result.season", season=Count(season)) if season > 1 else say("result.step")
    left_out = say("result.left_out", series=Count(forecast.series - scaled)) if scaled < forecast.series else None
    worked = say("worked", total=Number(p.e.sums["scaled"]), among=Count(scaled))
    return Explanation(say("result.text", change=change, left_out=left_out), worked)


def record(p: Predicting) -> Message:
    choices, forecast = p.about.choices, _forecast(p)
    columns = [
        message(f"record.forecast_roles.{role}", columns=names(choices[role] if role == "series" else [choices[role]]))
        for role in ("series", "cutoff", "horizon", "past")
        if role in choices
    ]
    said: list[Argument] = [
        message("record.forecast.columns", roles=Capitalised(Joined(columns, "; "))) if columns else None
    ]
    if p.e.sums.get("with_naive"):
        said.append(message("record.forecast.naive", naive=what_naive_does(p)))
        lacking = p.e.sums["n"] - p.e.sums["with_naive"]
        said.append(message("record.forecast.lacking", cases=Count(lacking)) if _some_cases(p) else None)
    if not forecast.knows_horizon:
        said.append(message("record.forecast.no_horizon"))
    return message("record.forecast.text", sentences=Joined(said))


FINDINGS: Wordings = {CODE: no_better_than_naive, "few-cutoffs": few_cutoffs}
EXPLANATIONS = {"relative_mae": relative_error, "relative_rmse": relative_error, "mase": mase}
