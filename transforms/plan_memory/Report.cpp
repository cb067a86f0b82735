#include "Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::plan_memory;

void plan_memory::emitRemarks(const Plan &plan, Arena wanted) {
  for (const FunctionPlan &function : plan) {
    for (auto [op, obstacle] : function.staying) {
      InFlightDiagnostic remark =
          emitRemark(op->getLoc(), "stays an allocation: ");
      remark << obstacle.describe();
      if (obstacle.op->getLoc() != op->getLoc())
        remark.attachNote(obstacle.op->getLoc()) << "see here";
    }
    if (function.isLent && function.arena != Arena::Argument)
      continue;
    for (const Piece *arena : function.storages) {
      InFlightDiagnostic remark =
          emitRemark(arena->op->getLoc(), "an arena of ");
      remark << arena->extent.bytes << " bytes";
      if (arena->space)
        remark << " in memory space " << arena->space;
      remark << ", of which at most " << arena->peakBytes
             << " are alive at once";
      if (function.arena != wanted)
        remark << "; each call allocates it, since calls may overlap or its "
                  "signature cannot change";
    }
  }
}

/// In pixels.
static constexpr double plotWidth = 800, plotHeight = 300, margin = 40;
static constexpr double panelHeight = plotHeight + 2 * margin;
static constexpr double letterWidth = 6, lineHeight = 12;

/// XML has no place for most control characters, nor for broken UTF-8.
static std::string escape(StringRef text) {
  std::string printable, escaped;
  llvm::raw_string_ostream first(printable), second(escaped);
  llvm::printEscapedString(text, first);
  llvm::printHTMLEscaped(printable, second);
  return escaped;
}

static std::string getPlace(Location loc) {
  if (auto file = loc->findInstanceOf<FileLineColLoc>())
    return llvm::formatv("{0}:{1}:{2}", file.getFilename().getValue(),
                         file.getLine(), file.getColumn());
  auto name = loc->findInstanceOf<NameLoc>();
  return name ? name.getName().str() : "unknown location";
}

namespace {
/// Draws one storage. Only the times at which something changes get a column.
class Panel {
public:
  Panel(const Piece &storage, raw_ostream &out) : storage(storage), out(out) {
    collectTimes(storage);
    llvm::sort(times);
    times.erase(llvm::unique(times), times.end());
  }

  void draw();

private:
  void collectTimes(const Piece &parent) {
    for (const Piece *piece : parent.children) {
      times.append({piece->span.begin, piece->span.end});
      collectTimes(*piece);
    }
  }
  double getX(int64_t time) const {
    return plotWidth *
           static_cast<double>(llvm::lower_bound(times, time) - times.begin()) /
           static_cast<double>(times.size() - 1);
  }
  double getHeight(uint64_t bytes) const {
    return plotHeight * static_cast<double>(bytes) /
           static_cast<double>(std::max<uint64_t>(storage.extent.bytes, 1));
  }
  void drawPiece(const Piece &piece, uint64_t offset);

  const Piece &storage;
  raw_ostream &out;
  SmallVector<int64_t> times;
  unsigned drawn = 0;
};
} // namespace

void Panel::drawPiece(const Piece &piece, uint64_t offset) {
  // Steps of this angle keep neighbours apart in colour.
  constexpr unsigned hueStep = 137;
  double x = getX(piece.span.begin), width = getX(piece.span.end) - x;
  double height = getHeight(piece.getTotalBytes());
  double y = plotHeight - getHeight(offset) - height;
  std::string place = getPlace(piece.op->getLoc());
  std::string fill =
      piece.children.empty()
          ? llvm::formatv("hsl({0},60%,75%)", drawn++ * hueStep % 360)
          : std::string("#eee");
  out << llvm::formatv(
      "<rect x='{0:F1}' y='{1:F1}' width='{2:F1}' height='{3:F1}' fill='{4}' "
      "stroke='#444' stroke-width='0.5'><title>{5} at {6}: {7} bytes at offset "
      "{8}</title></rect>\n",
      x, y, width, height, fill, escape(piece.op->getName().getStringRef()),
      escape(place), piece.getTotalBytes(), offset);
  for (const Piece *child : piece.children)
    drawPiece(*child, offset + child->offset);
  StringRef label = StringRef(place).substr(place.rfind('/') + 1);
  if (piece.children.empty() && height >= lineHeight &&
      width >= letterWidth * static_cast<double>(label.size()))
    out << llvm::formatv("<text x='{0:F1}' y='{1:F1}'>{2}</text>\n", x + 2,
                         y + lineHeight - 2, escape(label));
}

void Panel::draw() {
  std::string title =
      ("@" + cast<FunctionOpInterface>(storage.op).getName()).str();
  llvm::raw_string_ostream rest(title);
  if (storage.results.any())
    rest << ", result " << storage.results.find_first();
  if (storage.space)
    rest << ", memory space " << storage.space;
  rest << ": " << storage.extent.bytes << " bytes";
  out << "<text y='-18' font-size='14'>" << escape(title) << "</text>\n";
  for (const Piece *piece : storage.children)
    drawPiece(*piece, piece->offset);

  double peak = (getX(storage.peakTime) + getX(storage.peakTime + 1)) / 2;
  out << llvm::formatv(
      "<path d='M{0:F1} 0V{1}' stroke='#c00' stroke-dasharray='4'/>\n"
      "<text x='{0:F1}' y='-4' fill='#c00' text-anchor='{4}'>peak: {2} bytes "
      "alive</text>\n"
      "<path d='M0 0V{1}H{3}' fill='none' stroke='#000'/>\n"
      "<text x='{3}' y='{1}' dy='14' text-anchor='end'>time</text>\n"
      "<text x='-4' y='8' text-anchor='end'>offset</text>\n",
      peak, plotHeight, storage.peakBytes, plotWidth,
      peak > plotWidth / 2 ? "end" : "start");
}

std::string plan_memory::drawPlan(const Plan &plan) {
  std::string panels;
  llvm::raw_string_ostream out(panels);
  double top = 0;
  for (const FunctionPlan &function : llvm::reverse(plan)) {
    for (const Piece *storage : function.storages) {
      if (storage->children.empty())
        continue;
      out << llvm::formatv("<g transform='translate({0} {1})'>\n", margin + 10,
                           top + margin);
      Panel(*storage, out).draw();
      out << "</g>\n";
      top += panelHeight;
    }
  }
  return llvm::formatv(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' "
      "font-family='monospace' font-size='10' style='background:#fff'>\n"
      "{2}</svg>\n",
      plotWidth + 2 * margin, std::max(top, margin), panels);
}
