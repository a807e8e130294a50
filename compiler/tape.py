"""The source of the tape machine: one pixel loop that runs any program."""

from .c_dialect import translation_unit
from .ops import TABLE

_MACHINE = """\
static void run(const tg_program *program, const frame *f, int section, int column, int count) {
    const int level = section < TG_SPREAD ? section : TG_PIXEL;
    const uint32_t *bounds = program->section_start + section;
    const tg_instruction *end = program->code + bounds[1];
    for (const tg_instruction *at = program->code + bounds[0]; at < end; at++) {
        lanes *out = register_at(f, at->result), *const stop = out + count;
        switch (at->step) {
%s
        }
    }
}

static void hoist(const tg_program *program, const frame *f, int level, int count) {
    run(program, f, level, 0, count);
}

static void prepare_band(const tg_program *program, const frame *f, int top, int rows) {
    const uint32_t *bounds = program->section_start + TG_SPREAD;
    const tg_instruction *end = program->code + bounds[1];
    for (const tg_instruction *at = program->code + bounds[0]; at < end; at++) {
        const float *column = (const float *)register_at(f, at->operands[0]) + top;
        lanes *out = register_at(f, at->result);
        for (int row = 0; row < rows; row += GROUP) v_store(out + row, v_rows(column + row));
    }
}

static void draw_strip(const tg_program *program, const frame *f, const strip *s) {
    run(program, f, TG_PER_PIXEL, s->index, s->rows);
    for (uint32_t channel = 0; channel < program->output_count; channel++) {
        cursor value = cursor_at(f, program->outputs[channel], TG_PIXEL, s->index);
        for (int row = 0; row < s->rows; row += GROUP) put_rows(s, channel, row, next(&value));
    }
}

static void tape(const tg_program *program, const tg_tile *tile, void *memory) {
    draw_tile(program, tile, memory, hoist, prepare_band, draw_strip);
}
"""

_CASE = """\
        case {number}: {{
            cursor {cursors};
            do v_store(out, step_{name}({operands}));
            while ((out += GROUP) < stop);
            break;
        }}"""


def source() -> str:
    cases = []
    for number, (name, formula) in enumerate(TABLE.steps.items()):
        places = range(len(formula.parameters))
        cursors = (f"in{k} = cursor_at(f, at->operands[{k}], level, column)" for k in places)
        operands = (f"next(&in{k})" for k in places)
        cases.append(
            _CASE.format(
                number=number, name=name, cursors=", ".join(cursors), operands=", ".join(operands)
            )
        )
    return translation_unit(TABLE.steps, _MACHINE % "\n".join(cases), ["tape"])
