public class Account {
    private int balance;

    public int balance() {
        return balance;
    }

    public void deposit(int cents) {
        if (cents < 0) {
            throw new IllegalArgumentException("a deposit must be positive");
        }
        balance += cents;
    }

    public boolean withdraw(int cents) {
        if (cents > balance) {
            return false;
        }
        balance -= cents;
        return true;
    }
}
