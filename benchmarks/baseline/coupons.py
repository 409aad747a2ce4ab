"""The coupon lesson written the usual way, with the same world and the same models."""

import numpy as np
import pandas as pd
import plotly.express as px
import streamlit as st
from sklearn.ensemble import HistGradientBoostingRegressor

from causal_demo.simulation.coupons import COUPONS, CouponWorld, expected_values

FEATURES = ["region", "income", "age"]


@st.cache_data
def simulate(seed):
    people = CouponWorld().model().sample(10_000, seed, reveal=True)
    known = (people[name].to_numpy() for name in ("age", "income", "acquisition_cost"))
    return people, expected_values(*known)


@st.cache_data
def fit(seed):
    people, _ = simulate(seed)
    inputs = people[[*FEATURES, "coupon"]]
    predictor = HistGradientBoostingRegressor(max_iter=150)
    predictor.fit(inputs[:7_000], people.net_value[:7_000])
    causal = HistGradientBoostingRegressor(max_iter=100, max_depth=4, learning_rate=0.05)
    causal.fit(inputs, people.net_value)
    values = np.column_stack([causal.predict(inputs.assign(coupon=c)) for c in COUPONS])
    return predictor.predict(inputs), COUPONS[values.argmax(axis=1)]


st.title("Who should get which coupon?")
bands = st.sidebar.slider("bands", 1, 20, 10, key="bands")
seed = st.sidebar.number_input("seed", 0, key="seed")

people, truth = simulate(seed)
predicted, causal = fit(seed)
people["band"] = pd.qcut(predicted, bands, labels=False, duplicates="drop")
cells = people.groupby(["band", "coupon"]).net_value.agg(["mean", "size"])
by_coupon = people.groupby("coupon").net_value.mean()
policies = {
    "One coupon for all": np.full(len(people), by_coupon.idxmax()),
    "Best in each band": people.band.map(cells["mean"].unstack().idxmax(axis=1)),
    "Causal model": causal,
    "Best possible": COUPONS[truth.argmax(axis=1)],
}
for column, (name, policy) in zip(st.columns(4), policies.items(), strict=True):
    column.metric(name, f"${truth[people.index, np.asarray(policy) // 5].mean():.0f}")
bars = cells.reset_index().astype({"coupon": str})
st.plotly_chart(px.bar(bars, x="band", y="mean", color="coupon", text="size", barmode="group"))
left, right = st.columns(2)
left.plotly_chart(px.bar(by_coupon, orientation="h"))
inside = people.net_value - people.groupby("band").net_value.transform("mean")
curves = {"inside": inside.groupby(people.coupon).mean() + people.net_value.mean()}
right.plotly_chart(px.line(pd.DataFrame(curves | {"truth": truth.mean(axis=0)})))
