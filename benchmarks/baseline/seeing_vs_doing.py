"""The marketing lesson written the usual way, to measure the dashboard against."""

import numpy as np
import pandas as pd
import plotly.express as px
import streamlit as st
from sklearn.inspection import partial_dependence
from sklearn.linear_model import LinearRegression

SPENDS = np.linspace(-2.5, 2.5, 21)


@st.cache_data
def simulate(to_marketing, to_visits, from_visits, from_competition, seed, by_lottery=False):
    competition, *noise = np.random.default_rng(seed).normal(size=(4, 10_000))
    marketing = noise[0] + (0 if by_lottery else to_marketing * competition)
    visits = to_visits * marketing + noise[1]
    sales = from_visits * visits + from_competition * competition + noise[2]
    columns = {"competition": competition, "marketing": marketing, "visits": visits}
    return pd.DataFrame(columns | {"sales": sales})


@st.cache_data
def fit(world, inputs):
    stores = simulate(*world)
    train, test = stores[:8_000], stores[8_000:]
    model = LinearRegression().fit(train[inputs], train.sales)
    curve = partial_dependence(model, train[inputs][:500], [0], custom_values={0: SPENDS})
    return curve["average"][0], model.coef_[0], model.score(test[inputs], test.sales)


st.title("Will more marketing raise sales?")
defaults = {
    "competition_to_marketing": 0.6,
    "marketing_to_visits": 0.5,
    "visits_to_sales": 0.3,
    "competition_to_sales": -0.9,
}
arrows = [st.sidebar.slider(name, -1.0, 1.0, value, key=name) for name, value in defaults.items()]
world = (*arrows, st.sidebar.number_input("seed", 0, key="seed"))

effect = arrows[1] * arrows[2]
model, slope, r2 = fit(world, ["marketing", "competition", "visits"])
adjusted, adjusted_slope, _ = fit(world, ["marketing", "competition"])
figures = {"The model": slope, "The truth": effect, "Causal estimate": adjusted_slope, "R²": r2}
for column, (label, value) in zip(st.columns(4), figures.items(), strict=True):
    column.metric(label, f"{value:.3f}")
curves = {"model": model, "alone": fit(world, ["marketing"])[0], "adjusted": adjusted}
st.plotly_chart(px.line(pd.DataFrame(curves | {"truth": effect * SPENDS}, index=SPENDS)))
for column, by_lottery in zip(st.columns(2), (False, True), strict=True):
    stores = simulate(*world, by_lottery)[:300]
    column.plotly_chart(px.scatter(stores, x="marketing", y="sales"), key=str(by_lottery))
