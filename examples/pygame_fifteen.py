"""The 15-puzzle in pygame, with gliding tiles and a hint button that never holds up a frame.

Install pygame, then run: python examples/pygame_fifteen.py
"""

import pygame

from slidepuzzle.games import Fifteen

SIDE, PITCH = 4, 100
GLIDE_SECONDS = 0.1
HINT_BUTTON = pygame.Rect(4, SIDE * PITCH + 8, 2 * PITCH - 8, 48)


class Window:
    def __init__(self, game):
        pygame.init()
        pygame.display.set_caption("Fifteen")
        self.screen = pygame.display.set_mode((SIDE * PITCH, SIDE * PITCH + 64))
        self.font = pygame.font.Font(None, 44)
        self.game = game
        self.hint_wanted = False
        self.hint = None
        self.glide = 0.0  # the share of the last move that is still to be shown

    def run(self):
        clock = pygame.time.Clock()
        while self.frame(clock.tick(60) / 1000):
            pass
        pygame.quit()

    def frame(self, seconds):
        """Handle input and draw. Return False once the window is closed."""
        self.glide = max(0.0, self.glide - seconds / GLIDE_SECONDS)
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return False
            if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                self.click(*event.pos)
        self.hint = self.game.hint(wait=False) if self.hint_wanted else None  # None until it is ready
        self.draw()
        return True

    def click(self, x, y):
        if HINT_BUTTON.collidepoint(x, y):
            self.hint_wanted = not self.game.won
        elif self.game.move_cell((y // PITCH, x // PITCH)):
            self.hint_wanted, self.glide = False, 1.0

    def draw(self):
        self.screen.fill("#263445")
        sources = {shift.tile: shift.source for shift in self.game.last_shifts}
        for row, tiles in enumerate(self.game.board.tiles.tolist()):
            for column, tile in enumerate(tiles):
                if tile:
                    y, x = (
                        pygame.Vector2(row, column).lerp(sources.get(tile, (row, column)), self.glide) * PITCH
                    )
                    colour = "#ffd500" if tile == self.hint else "#f3e9d2"
                    self.box(pygame.Rect(x, y, PITCH, PITCH).inflate(-8, -8), str(tile), colour)
        self.box(HINT_BUTTON, "Thinking..." if self.hint_wanted and not self.hint else "Hint", "#7cc4ea")
        score = f"{'Won in' if self.game.won else 'Moves:'} {self.game.move_count}"
        self.box(HINT_BUTTON.move(2 * PITCH, 0), score, "#a8dadc")
        pygame.display.flip()

    def box(self, rect, text, colour):
        pygame.draw.rect(self.screen, colour, rect, border_radius=8)
        label = self.font.render(text, True, "#1d2733")
        self.screen.blit(label, label.get_rect(center=rect.center))


if __name__ == "__main__":
    Window(Fifteen.shuffled(SIDE)).run()
