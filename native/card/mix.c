#include "card/mix.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "dsp/block.h"

static const double FALL_S = 0.004, RISE_S = 0.03;
static const double RING_UNDER_SPEECH = 0.2;

Clip *clip_of(const float *samples, size_t length) {
    Clip *clip = malloc(sizeof *clip + length * sizeof *samples);
    if (!clip) return NULL;
    *clip = (Clip){.length = length};
    memcpy(clip->samples, samples, length * sizeof *samples);
    return clip;
}

static Clip *swap(Clip **place, Clip *clip) {
    Clip *old = *place;
    *place = clip;
    return old;
}

static void free_clips(Clip *clip) {
    while (clip) free(swap(&clip, clip->next));
}

/* Unlocks, and then frees the speech that is over. */
static void unlock_and_tidy(Mix *self) {
    Clip *over = NULL;
    while (self->speech != self->unplayed) {
        Clip *clip = swap(&self->speech, self->speech->next);
        clip->next = swap(&over, clip);
    }
    pthread_mutex_unlock(&self->lock);
    free_clips(over);
}

bool mix_start(Mix *self) {
    /* Whoever holds the lock borrows the callback's priority, and so cannot be kept from letting go. */
    pthread_mutexattr_t inheriting;
    pthread_mutexattr_init(&inheriting);
    pthread_mutexattr_setprotocol(&inheriting, PTHREAD_PRIO_INHERIT);
    if (pthread_mutex_init(&self->lock, &inheriting) != 0) pthread_mutex_init(&self->lock, NULL);
    pthread_mutexattr_destroy(&inheriting);
    self->rate = RATE;
    self->target_gain = self->gain = self->ring_gain = 1;
    return music_start(&self->music);
}

void mix_free(Mix *self) {
    free_clips(self->speech);
    free(self->chime);
    free(self->ring);
    music_free(&self->music);
    pthread_mutex_destroy(&self->lock);
}

void mix_attach(Mix *self, int rate, Clip *ring) {
    pthread_mutex_lock(&self->lock);
    if (rate != self->rate) {
        self->unplayed = NULL;
        music_clear(&self->music, 0);
    }
    self->rate = rate;
    Clip *old = swap(&self->ring, ring);
    unlock_and_tidy(self);
    free(old);
}

void mix_play(Mix *self, long reply, Clip *speech) {
    pthread_mutex_lock(&self->lock);
    if (reply != self->reply) {
        self->unplayed = NULL; /* only the last reply's closing pause can be left */
        self->reply = reply;
        self->frames_rendered = 0;
    }
    Clip **end = &self->speech;
    while (*end) end = &(*end)->next;
    *end = speech;
    if (!self->unplayed) self->unplayed = speech;
    unlock_and_tidy(self);
}

bool mix_drop(Mix *self, long reply) {
    pthread_mutex_lock(&self->lock);
    if (reply == self->reply) self->unplayed = NULL;
    bool begun = reply == self->reply && self->frames_rendered;
    unlock_and_tidy(self);
    return begun;
}

double mix_position(Mix *self, double time, long *reply) {
    Stretch found = {.heard_at = time};
    pthread_mutex_lock(&self->lock);
    for (uint64_t back = 1; back <= self->stretch_count && back <= STRETCHES; back++) {
        const Stretch *stretch = &self->stretches[(self->stretch_count - back) % STRETCHES];
        if (stretch->heard_at <= time) {
            found = *stretch;
            break;
        }
    }
    unlock_and_tidy(self);
    *reply = found.reply;
    return found.position + fmin(time - found.heard_at, found.seconds);
}

void mix_chime(Mix *self, Clip *chime) {
    pthread_mutex_lock(&self->lock);
    Clip *old = swap(&self->chime, chime);
    pthread_mutex_unlock(&self->lock);
    free(old);
}

void mix_ring(Mix *self, bool on) {
    pthread_mutex_lock(&self->lock);
    self->ringing = on;
    if (self->ring) self->ring->played = 0;
    pthread_mutex_unlock(&self->lock);
}

static size_t left_of(const Clip *clip) { return clip ? clip->length - clip->played : 0; }

static bool has_sound(const Mix *self) { return self->unplayed || left_of(self->chime) || self->ringing; }

bool mix_busy(Mix *self) {
    pthread_mutex_lock(&self->lock);
    bool busy = has_sound(self) || music_has_sound(&self->music);
    pthread_mutex_unlock(&self->lock);
    return busy;
}

static float next_gain(double *gain, double target, double rate) {
    if (*gain < target) *gain = fmin(*gain + 1 / (rate * RISE_S), target);
    if (*gain > target) *gain = fmax(*gain - 1 / (rate * FALL_S), target);
    return (float)*gain;
}

static size_t add_clip(Clip *clip, float *restrict out, size_t room) {
    size_t count = left_of(clip) < room ? left_of(clip) : room;
    for (size_t i = 0; i < count; i++) out[i] += clip->samples[clip->played + i];
    clip->played += count;
    return count;
}

static bool add_speech(Mix *self, float *out, size_t frames, double heard_at) {
    size_t filled = 0;
    while (self->unplayed && filled < frames) {
        filled += add_clip(self->unplayed, out + filled, frames - filled);
        if (!left_of(self->unplayed)) self->unplayed = self->unplayed->next;
    }
    if (!filled) return false;
    self->stretches[self->stretch_count++ % STRETCHES] = (Stretch){
        heard_at, (double)self->frames_rendered / self->rate, (double)filled / self->rate, self->reply};
    self->frames_rendered += filled;
    return true;
}

static void add_ring(Mix *self, float *out, size_t frames, double target) {
    Clip *ring = self->ring;
    if (!ring || !ring->length) return;
    for (size_t i = 0; i < frames; i++) {
        out[i] += ring->samples[ring->played] * next_gain(&self->ring_gain, target, self->rate);
        if (++ring->played == ring->length) ring->played = 0;
    }
}

void mix_render(Mix *self, float *out, float *side, size_t frames, double heard_at) {
    memset(out, 0, frames * sizeof *out);
    if (side) memset(side, 0, frames * sizeof *side);
    pthread_mutex_lock(&self->lock);
    self->next_heard_at = heard_at + (double)frames / self->rate;
    double target = self->target_gain;
    if (has_sound(self)) {
        bool speaking = add_speech(self, out, frames, heard_at);
        if (self->chime) add_clip(self->chime, out, frames);
        if (self->ringing) add_ring(self, out, frames, speaking ? RING_UNDER_SPEECH : 1);
        for (size_t i = 0; i < frames; i++) out[i] *= next_gain(&self->gain, target, self->rate);
    } else {
        self->gain = target;
    }
    music_render(&self->music, out, side, frames, self->rate);
    pthread_mutex_unlock(&self->lock);
    for (size_t i = 0; i < frames; i++) out[i] = least(most(out[i], -1), 1);
}
