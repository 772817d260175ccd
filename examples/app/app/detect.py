"""Finds objects in a picture with a YOLOv5 engine, and saves the picture with their boxes."""

import argparse
import os
import sys
from pathlib import Path

import yolo
from engine import Engine, EngineError
from PIL import Image, ImageDraw, ImageFont, ImageOps

# The 80 classes of COCO (Lin et al., 2014), in the order of YOLOv5's outputs.
COCO_NAMES = Path(__file__).with_name("coco.txt")
ENGINE = Path(os.environ.get("TRTSTACK_ROOT", "/opt/trtstack"), "engines/yolov5n.engine")


def arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", type=Path, nargs="?", default=ENGINE, help="another engine")
    parser.add_argument("picture", type=Path)
    parser.add_argument("out", type=Path, help="where the picture with boxes goes")
    parser.add_argument("--confidence", type=float, default=0.25, help="the lowest score to keep")
    parser.add_argument("--names", type=Path, default=COCO_NAMES, help="class names, one a line")
    return parser.parse_args()


def draw(picture, labelled):
    canvas = ImageDraw.Draw(picture)
    line = max(2, max(picture.size) // 300)
    font = ImageFont.load_default(7 * line)
    for found, label in labelled:
        colour = f"hsl({found.kind * 67 % 360}, 90%, 40%)"
        canvas.rectangle(found.box, outline=colour, width=line)
        corner = found.box[0] + line, found.box[1]
        canvas.rectangle(canvas.textbbox(corner, label, font), fill=colour)
        canvas.text(corner, label, "white", font)


def main():
    args = arguments()
    names = dict(enumerate(args.names.read_text("utf-8-sig").splitlines()))
    # Phones store a picture sideways, with a note that says so.
    picture = ImageOps.exif_transpose(Image.open(args.picture)).convert("RGB")
    detections = yolo.detect(Engine(args.engine), picture, args.confidence)
    labelled = [(one, f"{names.get(one.kind, one.kind)} {one.score:.2f}") for one in detections]
    draw(picture, labelled)
    picture.save(args.out)
    for found, label in labelled:
        print(label, *(round(edge) for edge in found.box))


if __name__ == "__main__":
    try:
        main()
    except (EngineError, OSError, ValueError) as error:
        sys.exit(f"error: {error}")
