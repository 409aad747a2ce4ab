"""Business stories to guess at. Each graph carries the adjustment that its analyst made."""

from dataclasses import dataclass
from typing import Literal

# How far off is the model? What does the adjusted variable change? Can the effect be found at all?
Riddle = Literal["error", "change", "rescue"]


@dataclass(frozen=True)
class Story:
    title: str
    setting: str
    graph: str
    riddle: Riddle
    topic: str
    moral: str


OPENING_GRAPH = """
    emails [exposure,pos="0,1"]; opened [pos="1,1"]; spend [outcome,pos="2,1"]
    loyalty [pos="1,0"]; reviews [pos="2,0"]
    emails -> opened [beta=0.6]; opened -> spend [beta=0.5]; emails -> spend [beta=0.2]
    loyalty -> emails [beta=0.8]; loyalty -> spend [beta=0.7]; spend -> reviews [beta=0.8]
"""
BLANK_GRAPH = "treatment [exposure]; outcome [outcome]; treatment -> outcome"

STORIES = {
    "confounder": Story(
        "Does the app make customers spend more?",
        "Loyal customers use the app more, and spend more anyway. The model sees app use alone.",
        """"app use" [e,pos="0,1"]; spend [o,pos="2,1"]; loyalty [pos="1,0"]
        "app use" -> spend [beta=0.2]; loyalty -> {"app use" spend} [beta=0.8]""",
        "error",
        "A confounder",
        "The app takes the credit for loyalty. Click loyalty to hold it fixed.",
    ),
    "mediator": Story(
        "Do more emails bring more orders?",
        "Emails go out by lottery. To improve the fit, an analyst adds how many were opened.",
        """emails [e,pos="0,1"]; orders [o,pos="2,1"]; opened [a,pos="1,0"]
        emails -> opened [beta=0.8]; opened -> orders [beta=0.7]; emails -> orders [beta=0.1]""",
        "change",
        "A mediator",
        "Emails work by being opened. Hold that fixed, and most of their effect is hidden.",
    ),
    "collider": Story(
        "Does coaching build skill?",
        "Staff are rated for skill, and for attending coaching. The model includes the rating.",
        """coaching [e,pos="0,0"]; skill [o,pos="2,0"]; rating [a,pos="1,1"]
        coaching -> skill [beta=0.2]; {coaching skill} -> rating [beta=0.9]""",
        "error",
        "A collider",
        "Among people with the same rating, the well coached needed less skill to earn it.",
    ),
    "m-bias": Story(
        "Do webinars win renewals?",
        "A survey score was known before any webinar, so an analyst thinks it safe to add.",
        """webinars [e,pos="0,2"]; renewals [o,pos="2,2"]; "survey score" [a,pos="1,1"]
        curiosity [l,pos="0,0"]; budget [l,pos="2,0"]; webinars -> renewals [beta=0.4]
        curiosity -> {webinars "survey score"} [beta=1.2]
        budget -> {renewals "survey score"} [beta=1.2]""",
        "change",
        "M-bias",
        "Coming first does not make a variable safe. The score links two unrelated hidden causes.",
    ),
    "descendant": Story(
        "Does faster delivery raise sales?",
        "Speed was varied at random. Returns track sales closely, so they go into the model.",
        """speed [e,pos="0,0"]; sales [o,pos="1,0"]; returns [a,pos="2,0"]
        speed -> sales [beta=0.6]; sales -> returns [beta=1.2]""",
        "error",
        "A descendant of the outcome",
        "Holding returns fixed nearly holds sales fixed, which leaves speed little to explain.",
    ),
    "precision": Story(
        "Does a bigger coupon fill the basket?",
        "Coupons were drawn by lottery. The analyst adds each customer's past spend.",
        """coupon [e,pos="0,1"]; basket [o,pos="1,1"]; "past spend" [a,pos="1,0"]
        coupon -> basket [beta=0.3]; "past spend" -> basket [beta=2]""",
        "change",
        "A control for precision",
        "Past spend soaks up noise. Click it off and on, and watch the interval.",
    ),
    "amplifier": Story(
        "Do sales calls close deals?",
        "Reps call keen buyers, and no one records keenness. The model adds each rep's call quota.",
        """calls [e,pos="1,1"]; deals [o,pos="3,1"]; quota [a,pos="0,1"]; keenness [l,pos="2,0"]
        calls -> deals [beta=0.3]; quota -> calls [beta=1.8]
        keenness -> {calls deals} [beta=0.9]""",
        "change",
        "Bias amplification",
        "The quota was the harmless reason to call. Hold it fixed, and keenness counts for more.",
    ),
    "proxy": Story(
        "Does the premium plan raise spending?",
        "Income drives both, and is not recorded. The model adds local rents, a rough guide to it.",
        """premium [e,pos="0,2"]; spend [o,pos="2,2"]; income [l,pos="1,1"]; rents [a,pos="1,0"]
        premium -> spend [beta=0.2]; income -> {premium spend} [beta=0.9]
        income -> rents [beta=1.5]""",
        "change",
        "A proxy",
        "A proxy removes part of the bias. Strengthen the arrow into rents to remove more.",
    ),
    "measurement-error": Story(
        "Do ad views sell?",
        "Ads were shown at random, but the tracker miscounts. The model sees only its count.",
        """"ad views" [e,l,pos="0,0"]; sales [o,pos="1,0"]; "tracked views" [pos="0,1"]
        "ad views" -> sales [beta=0.8]; "ad views" -> "tracked views" [beta=1]""",
        "error",
        "Measurement error",
        "Miscounts do not average out. They flatten the slope, however many rows there are.",
    ),
    "reverse": Story(
        "Does advertising raise revenue?",
        "Each branch gets a share of its revenue to spend on ads. The model sees ad spend alone.",
        """"ad spend" [e,pos="0,0"]; revenue [o,pos="1,0"]; revenue -> "ad spend" [beta=0.9]""",
        "error",
        "Reverse causality",
        "A slope has no direction. Here revenue buys the ads, and the ads do nothing.",
    ),
    "simpson": Story(
        "Does support keep customers happy?",
        "The worst faults get the most support time. The model sees support time alone.",
        """support [e,pos="0,1"]; happiness [o,pos="2,1"]; severity [pos="1,0"]
        support -> happiness [beta=0.3]; severity -> support [beta=1.2]
        severity -> happiness [beta=-1.5]""",
        "error",
        "Simpson's paradox",
        "Support helps at every level of severity, yet looks harmful overall. Click severity.",
    ),
    "instrument": Story(
        "What does a higher price do to sales?",
        "Prices rise with demand, which no one records, and with the cost of freight.",
        """price [e,pos="1,1"]; sales [o,pos="3,1"]; freight [pos="0,1"]; demand [l,pos="2,0"]
        price -> sales [beta=-0.6]; freight -> price [beta=0.9]
        demand -> {price sales} [beta=1.2]""",
        "rescue",
        "An instrument",
        "Freight moves the price and nothing else, like an experiment that no one had to run.",
    ),
    "front-door": Story(
        "Do search ads bring orders?",
        "Ads reach people who already mean to buy. Ads work only by bringing visits to the site.",
        """ads [e,pos="0,1"]; visits [pos="1,1"]; orders [o,pos="2,1"]; intent [l,pos="1,0"]
        ads -> visits [beta=0.7]; visits -> orders [beta=0.5]; intent -> {ads orders} [beta=1]""",
        "rescue",
        "The front door",
        "Measure the step from ads to visits, then the step from visits to orders, and multiply.",
    ),
}
