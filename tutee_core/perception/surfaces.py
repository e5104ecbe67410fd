"""Which pixels touch in space, and what the surfaces that they form are like."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from tutee_core.perception.cloud import Cloud, Pixels
from tutee_core.perception.paint import HUE_STEP, hue

TOUCHING = 0.009
MIN_PIXELS = 80
PLAIN, PRINTED = 0.18, 0.25
"""How `busy` a plain thing is at most, and a printed one at least."""


@dataclass(frozen=True)
class Links:
    """Pairs of neighbouring pixels that touch in space, as positions in a list of pixels."""

    first: Pixels
    second: Pixels
    same_hue: NDArray[np.bool_]


def links(cloud: Cloud, pixels: Pixels) -> Links:
    position = np.full(cloud.depth.size + cloud.width, -1)
    position[pixels] = np.arange(len(pixels))
    first = np.tile(np.arange(len(pixels)), 2)
    second = position[np.r_[pixels + 1, pixels + cloud.width]]
    first, second = first[second >= 0], second[second >= 0]
    points, hues = cloud.points(pixels), hue(cloud.colour[pixels])
    touching = np.linalg.norm(points[first] - points[second], axis=1) < TOUCHING
    first, second = first[touching], second[touching]
    return Links(first, second, np.abs(hues[first] - hues[second]).sum(axis=1) < HUE_STEP)


def components(size: int, first: Pixels, second: Pixels) -> Pixels:
    graph = coo_array((np.ones(len(first), dtype=bool), (first, second)), shape=(size, size))
    return np.asarray(connected_components(graph, directed=False)[1], dtype=np.intp)


def pieces(cloud: Cloud, pixels: Pixels) -> list[Pixels]:
    """The large sets of pixels that hang together in space."""
    touching = links(cloud, pixels)
    labels = components(len(pixels), touching.first, touching.second)
    return [pixels[labels == label] for label in np.flatnonzero(np.bincount(labels) >= MIN_PIXELS)]


def adopted(cloud: Cloud, pixels: Pixels, owner: Pixels, anchored: NDArray[np.bool_]) -> Pixels:
    """The owners, once each piece without an anchor has gone to the surface that it continues."""
    touching = links(cloud, pixels)
    inner = owner[touching.first] == owner[touching.second]
    piece = components(len(pixels), touching.first[inner], touching.second[inner])
    sizes, held = np.bincount(piece), np.bincount(piece, anchored) > 0
    ends = touching.first[~inner], touching.second[~inner]
    loose, firm = np.r_[ends], np.r_[ends[::-1]]
    border = ~held[piece[loose]] & held[piece[firm]]
    pairs = np.column_stack([piece[loose[border]], owner[firm[border]]])
    pairs, lengths = np.unique(pairs, axis=0, return_counts=True)
    taker = np.full(len(sizes), -1)
    for index in np.argsort(lengths):
        if lengths[index] ** 2 > sizes[pairs[index, 0]]:
            taker[pairs[index, 0]] = pairs[index, 1]
    return np.where(taker[piece] >= 0, taker[piece], owner)


def as_mask(cloud: Cloud, pixels: Pixels) -> NDArray[np.uint8]:
    mask = np.zeros((cloud.height, cloud.width), np.uint8)
    mask.flat[pixels] = 1
    return mask


def busy(cloud: Cloud, pixels: Pixels) -> float:
    """The share of an object's pixels that lie on an edge of colour."""
    left, top, width, height = cv2.boundingRect(mask := as_mask(cloud, pixels))
    window = np.s_[top : top + height, left : left + width]
    inside = cv2.erode(mask[window], np.ones((7, 7), np.uint8), borderValue=(0,)) > 0
    edges = colour_edges(cloud.picture.colour[window])
    return float(edges[inside].mean()) if inside.any() else (PLAIN + PRINTED) / 2


def colour_edges(colour: NDArray[np.uint8]) -> NDArray[np.bool_]:
    square = np.ones((3, 3), np.uint8)
    light = np.log(colour.sum(axis=2, dtype=np.float32) + 60)
    tinted = cv2.morphologyEx(hue(colour), cv2.MORPH_GRADIENT, square).sum(axis=2) > 0.2
    return np.asarray(tinted | (cv2.morphologyEx(light, cv2.MORPH_GRADIENT, square) > 0.3))
